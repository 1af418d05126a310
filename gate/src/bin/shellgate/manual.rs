//! `shellgate manual`: one man page for all subcommands, from the definition of the command line.

use std::io::{self, BufRead, Write};

use clap::{Command, CommandFactory};
use clap_mangen::Man;

use crate::arguments::Arguments;

pub(crate) fn run() -> io::Result<u8> {
    let mut command = Arguments::command().disable_help_subcommand(true);
    command.build();
    let output = &mut io::stdout().lock();
    let page = Man::new(command.clone());
    page.render_title(output)?;
    page.render_name_section(output)?;
    page.render_synopsis_section(output)?;
    page.render_description_section(output)?;
    page.render_options_section(output)?;
    writeln!(output, ".SH SUBCOMMANDS")?;
    for subcommand in command.get_subcommands() {
        subsection(subcommand, output)?;
    }
    Ok(0)
}

/// The library gives a subcommand a page of its own. Here that page's sections become paragraphs.
fn subsection(subcommand: &Command, output: &mut impl Write) -> io::Result<()> {
    let page = Man::new(subcommand.clone());
    let mut sections = Vec::new();
    page.render_synopsis_section(&mut sections)?;
    page.render_description_section(&mut sections)?;
    page.render_options_section(&mut sections)?;

    writeln!(output, ".SS {}", subcommand.get_name())?;
    for line in sections.lines() {
        match line? {
            heading if heading.starts_with(".SH ") => writeln!(output, ".PP")?,
            line => writeln!(output, "{line}")?,
        }
    }
    Ok(())
}
