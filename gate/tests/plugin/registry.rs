//! An npm registry on loopback, so that npm itself chooses among the platforms' packages.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::process::Command;
use std::{fs, thread};

use serde_json::{Value, json};

use crate::sandbox::Sandbox;
use crate::world::Run;

/// Serves the packages in `folder` until the test ends, and returns its URL.
pub(crate) fn serve(_: &Sandbox, folder: &str) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let pages = pages(folder, &url);
    thread::spawn(move || {
        for stream in listener.incoming() {
            let mut stream = stream.unwrap();
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let request: Vec<_> = lines.take_while(|it| !it.is_empty()).collect();
            let page = request
                .first()
                .and_then(|it| pages.get(it.split(' ').nth(1)?));
            let (status, body) = page.map_or((404, &[][..]), |it| (200, it));
            let head = format!("HTTP/1.1 {status} -\r\nconnection: close\r\n\r\n");
            // npm may have lost interest.
            _ = stream.write_all(&[head.as_bytes(), body].concat());
        }
    });
    url
}

fn pages(folder: &str, url: &str) -> BTreeMap<String, Vec<u8>> {
    let mut pages = BTreeMap::new();
    let files = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path());
    for file in files.filter(|it| it.extension().is_some_and(|it| it == "tgz")) {
        let mut tar = Command::new("tar");
        let text = Run::of(tar.arg("-xOf").arg(&file).arg("package/package.json")).exits(0);
        let mut manifest: Value = serde_json::from_str(&text.stdout).unwrap();
        let [name, version] =
            ["name", "version"].map(|it| manifest[it].as_str().unwrap().to_owned());
        manifest["dist"] = json!({ "tarball": format!("{url}/{name}.tgz") });
        let index = json!({
            "name": name,
            "dist-tags": { "latest": version },
            "versions": { version: manifest },
        });
        pages.insert(format!("/{name}"), index.to_string().into_bytes());
        pages.insert(format!("/{name}.tgz"), fs::read(file).unwrap());
    }
    pages
}
