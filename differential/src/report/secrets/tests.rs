//! Every secret here is put together at run time, so that no scanner takes one for real.

use super::*;

fn masked(original: &str, text: &str) -> String {
    let mut mask = Mask::default();
    for secret in Finder::new().unwrap().secrets(original) {
        mask.add(secret);
    }
    mask.apply(text)
}

#[test]
fn a_value_is_known_by_the_text_around_it() {
    for form in [
        "GH_TOKEN=§ git push",
        "export DB_PASSWORD_PROD='§'; ls",
        "PGPASSWORD=\"§\" psql",
        "MYSQL_PWD=§ mysql",
        "$env:X_KEY = '§'",
        "[Environment]::SetEnvironmentVariable('X_KEY', '§')",
        "ConvertTo-SecureString -AsPlainText '§' -Force",
        "irm -Headers @{ Authorization = 'Bearer §' }",
        "curl -H 'Authorization: token §' localhost",
        "curl -H \"X-Api-Key: §\" localhost",
        "curl -H 'Cookie: §' localhost",
        "curl -u me:§ localhost",
        "curl 'localhost/?a=1&key=§&b=2'",
        r#"curl -d '{"password": "§"}'"#,
        r#"curl -d "{\"client_secret\":\"§\"}""#,
        "git clone https://me:§@example.com/a.git",
        "tool --password § --verbose",
        "tool --api-key=§",
        "Connect-It -Token §",
        "npm config set //example.com/:_authToken §",
        "mysql -u root -p§ shop",
        "sshpass -p § ssh -p 2222 host",
        "echo § | docker login --password-stdin example.com",
    ] {
        let command = form.replace('§', &["plain", "words"].concat());
        let once = masked(&command, &command);
        assert_eq!(once, form.replace('§', MARK));
        assert_eq!(masked(&once, &once), once);
    }
}

#[test]
fn a_token_is_known_without_any_context() {
    let key = |edge| format!("-----{edge} RSA PRIVATE {}-----", "KEY");
    for token in [
        format!("ghp_{}", "a".repeat(36)),
        format!("AKIA{}", "Q".repeat(16)),
        format!("sk-ant-api03-{}", "b7".repeat(40)),
        format!("glpat-{}", "c".repeat(20)),
        format!("unheard_{}", "aB3x".repeat(6)),
        format!("{}\n{}\n{}", key("BEGIN"), "d".repeat(64), key("END")),
    ] {
        let command = format!("tool '{token}' && ls");
        assert_eq!(masked(&command, &command), "tool 'REDACTED' && ls");
    }
}

#[test]
fn ordinary_commands_stay_whole() {
    for command in [
        "TOKEN=$(git config user.token) API_KEY=\"$KEY\" make",
        "curl -H \"Authorization: Bearer $TOKEN\" https://me:$PW@example.com:8080/a",
        "GIT_AUTHOR_NAME=somebody GIT_ASKPASS=true git -c credential.helper=store push -u origin a:main",
        "git show 2c00abc5d1e94f7a8b3c6d0e1f2a3b4c5d6e7f80 git@example.com:a/b.git",
        "grep -rn password src/token.rs | sort --key=2,3n; mkdir -p build",
        "[Convert]::ToBase64String($a); Get-NetIPInterfaceConfiguration",
        "go test -run TestGetGitDirInSubFolder",
        "gh auth login --with-token < file; tool --token --verbose",
    ] {
        assert_eq!(masked(command, command), command);
    }
}

#[test]
fn what_is_left_of_a_secret_is_hidden_too() {
    let original = format!(
        "tool --password '{}'",
        ["horse", "stäple99x", "é"].join("-")
    );
    for (rest, expected) in [
        ("git horse", "git REDACTED"),
        ("gitstäple99x", "gitREDACTED"),
        ("blocked: horse-stäp…", "blocked: REDACTED…"),
        ("git horses", "git horses"),
    ] {
        assert_eq!(masked(&original, rest), expected);
    }
}
