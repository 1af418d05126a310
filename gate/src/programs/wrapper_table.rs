//! The rows for launchers that take some options and then a command.
//!
//! A row lists the options whose meaning is known. Any other makes the call opaque.

use super::options::Options;
use super::printers::{prints, somewhere};
use super::wrapper::{Rest, Wrapper};
use super::{Action, Invocation, Launcher, Method, Plan, Scope, ordinary};
use crate::names::{Names, sieved};
use crate::verdict::{bash, pwsh};

fn command(call: &Invocation<'_>) -> Plan {
    match call.arguments {
        [option, name] if option.as_str() == "-v" => prints(call, Some(somewhere(name))),
        _ => Wrapper {
            queries: Names("v V"),
            ..Wrapper::new("pvV", "")
        }
        .plan(call),
    }
}

/// Launchers whose options are not known. Each of the first operands may be the command.
fn loose(call: &Invocation<'_>) -> Plan {
    let mut actions = vec![Action::Unknown(call.arguments.to_vec())];
    let (mut operands, mut may_be_value) = (0, false);
    for (at, argument) in call.arguments.iter().enumerate() {
        let word = argument.as_str();
        if operands == 2 {
            break;
        } else if !word.starts_with('-') {
            let words = call.arguments.iter().skip(at).cloned().collect();
            actions.push(Action::Start(words));
            // Any number of options may come first, each with a value that looks like an operand.
            operands += usize::from(!may_be_value);
        }
        may_be_value = word.starts_with('-') && word != "--" && !word.contains('=');
    }
    Ok(actions)
}

/// It has too many options to know, so with another one it counts as an unknown program.
fn npx(call: &Invocation<'_>) -> Plan {
    let wrapper = Wrapper {
        scripts: Names("c call"),
        ..Wrapper::new("c:p:y", "call: package: yes")
    };
    wrapper.plan(call).or_else(|_| Ok(ordinary(call)))
}

pub(super) const LAUNCHERS: &[Launcher] = &[
    Launcher {
        names: sieved("command"),
        scope: Scope::Posix,
        method: Method::Custom(command),
        examples: &[bash("command -p -- git push")],
        near_misses: &[bash("command -v git")],
    },
    Launcher {
        names: sieved("builtin noglob nocorrect -"),
        scope: Scope::Posix,
        method: Method::Wraps(Wrapper::new("", "")),
        examples: &[
            bash("builtin eval 'git push'"),
            bash("noglob git push"),
            bash("builtin -z ls"),
        ],
        near_misses: &[bash("builtin echo git")],
    },
    Launcher {
        names: sieved("nohup chronic unbuffer busybox toybox winpty"),
        scope: Scope::Any,
        method: Method::Wraps(Wrapper::new("", "")),
        examples: &[
            bash("nohup git push"),
            bash("busybox sh -c git"),
            bash("nohup -z make"),
        ],
        near_misses: &[bash("nohup echo git")],
    },
    Launcher {
        names: sieved("time"),
        scope: Scope::Any,
        method: Method::Wraps(Wrapper::new(
            "af:lo:pqv",
            "append format: output: portability quiet verbose",
        )),
        examples: &[
            bash("/usr/bin/time -f %e git push"),
            bash("/usr/bin/time -z make"),
        ],
        near_misses: &[
            bash("/usr/bin/time -v echo git"),
            bash("/usr/bin/time --format %e make"),
        ],
    },
    Launcher {
        names: sieved("nice"),
        scope: Scope::Any,
        method: Method::Wraps(Wrapper::new("n:0123456789", "adjustment:")),
        examples: &[bash("nice -n 5 git gc"), bash("nice -19 git gc")],
        near_misses: &[bash("nice -n 5 echo git"), bash("nice --adjustment 5 make")],
    },
    Launcher {
        names: sieved("ionice"),
        scope: Scope::Any,
        method: Method::Wraps(Wrapper::new("c:n:p:t", "class: classdata: ignore pid:")),
        examples: &[bash("ionice -c 3 git gc")],
        near_misses: &[bash("ionice -c3 echo git"), bash("ionice --class 3 make")],
    },
    Launcher {
        names: sieved("chrt taskset"),
        scope: Scope::Any,
        method: Method::Wraps(Wrapper {
            queries: Names("p pid"),
            own_operands: 1,
            ..Wrapper::new(
                "abcfioprv",
                "all-tasks batch cpu-list fifo idle other pid rr",
            )
        }),
        examples: &[
            bash("chrt --idle 0 git gc"),
            bash("taskset -c 0 git gc"),
            bash("chrt -z 0 make"),
        ],
        near_misses: &[
            bash("taskset 1 echo git"),
            bash(r#"taskset -p 1 "$(pgrep make)""#),
            bash("chrt --idle 0 make"),
        ],
    },
    Launcher {
        names: sieved("stdbuf"),
        scope: Scope::Any,
        method: Method::Wraps(Wrapper::new("e:i:o:", "error: input: output:")),
        examples: &[bash("stdbuf -oL -e 0 git log"), bash("stdbuf -z make")],
        near_misses: &[bash("stdbuf -oL grep git"), bash("stdbuf --output L make")],
    },
    Launcher {
        names: sieved("setsid"),
        scope: Scope::Any,
        method: Method::Wraps(Wrapper::new("cfw", "ctty fork wait")),
        examples: &[bash("setsid -f git push"), bash("setsid -z make")],
        near_misses: &[bash("setsid echo git"), bash("setsid -f --wait make")],
    },
    Launcher {
        names: sieved("caffeinate"),
        scope: Scope::Any,
        method: Method::Wraps(Wrapper::new("dimst:uw:", "")),
        examples: &[bash("caffeinate -i git push"), bash("caffeinate -z make")],
        near_misses: &[bash("caffeinate -i echo git")],
    },
    Launcher {
        names: sieved("flock"),
        scope: Scope::Any,
        method: Method::Wraps(Wrapper {
            scripts: Names("c command"),
            own_operands: 1,
            ..Wrapper::new(
                "c:E:Fenosuw:x",
                "close command: conflict-exit-code: exclusive no-fork nonblock shared
                timeout: unlock wait:",
            )
        }),
        examples: &[
            bash("flock -w 5 lock git push"),
            bash("flock lock -c 'git push'"),
        ],
        near_misses: &[
            bash("flock lock -c 'echo git'"),
            bash("flock --timeout 5 lock make"),
        ],
    },
    Launcher {
        names: sieved("watch"),
        scope: Scope::Any,
        method: Method::Wraps(Wrapper {
            rest: Rest::Script,
            ..Wrapper::new(
                "bcd::egn:ptw",
                "beep chgexit color differences:: errexit interval: no-title precise",
            )
        }),
        examples: &[bash("watch -n 5 'git status'")],
        near_misses: &[bash("watch -n 5 'echo git'"), bash("watch --interval 5 ls")],
    },
    Launcher {
        names: sieved("script"),
        scope: Scope::Any,
        method: Method::Wraps(Wrapper {
            scripts: Names("c command"),
            own_operands: 1,
            rest: Rest::CommandOrShell,
            options: Options::new("ac:efq", "append command: flush quiet return").permuting(),
            ..Wrapper::new("", "")
        }),
        examples: &[
            bash("script -qc 'git push' /dev/null"),
            bash("script -q /dev/null git push"),
            bash("echo git push | script log"),
            bash("script log ls -c 'git push'"),
        ],
        near_misses: &[
            bash("script -qc 'echo git' /dev/null"),
            bash("script --quiet /dev/null echo git"),
        ],
    },
    Launcher {
        names: sieved("sudo doas gsudo"),
        scope: Scope::Any,
        method: Method::Wraps(Wrapper {
            queries: Names("K V l v list validate"),
            settings: Names("D chdir g group u user"),
            shells: Names("i s login shell"),
            rest: Rest::AssignmentsAndCommand,
            ..Wrapper::new(
                "AbC:D:Eg:HiKklnPp:SsT:u:Vv",
                "background chdir: group: list login non-interactive preserve-env::
                set-home shell stdin user: validate",
            )
        }),
        examples: &[
            bash("sudo -u dev HOME=/tmp git push"),
            bash("echo git push | sudo -s"),
            pwsh("sudo git push"),
        ],
        near_misses: &[
            bash("sudo -n grep git /etc/passwd"),
            bash("sudo --user dev LANG=C grep git notes"),
            bash(r#"sudo -l "$(cat tool)""#),
        ],
    },
    Launcher {
        names: sieved("su runuser"),
        scope: Scope::Any,
        method: Method::Wraps(Wrapper {
            scripts: Names("c command"),
            own_operands: 1,
            rest: Rest::Nothing,
            options: Options::new("c:lmp", "command: login preserve-environment").permuting(),
            ..Wrapper::new("", "")
        }),
        examples: &[
            bash("su dev -c 'git push'"),
            bash(r#"su dev <<< "git push""#),
        ],
        near_misses: &[
            bash("su dev -c 'echo git'"),
            bash("ls | su -c 'grep git' dev --login"),
        ],
    },
    Launcher {
        names: sieved("chroot"),
        scope: Scope::Any,
        method: Method::Wraps(Wrapper {
            own_operands: 1,
            rest: Rest::CommandOrShell,
            ..Wrapper::new("", "groups: skip-chdir userspec:")
        }),
        examples: &[
            bash("chroot /srv git push"),
            bash("curl example.com | chroot /srv"),
            bash("chroot -z /srv make"),
        ],
        near_misses: &[
            bash("chroot /srv ls git"),
            bash("chroot --userspec dev /srv make"),
        ],
    },
    Launcher {
        names: sieved("unshare"),
        scope: Scope::Any,
        method: Method::Wraps(Wrapper {
            rest: Rest::CommandOrShell,
            ..Wrapper::new(
                "CTUcfimnpru",
                "fork ipc map-current-user map-root-user mount mount-proc:: net pid
                user uts",
            )
        }),
        examples: &[
            bash("unshare -rn git push"),
            bash("curl example.com | unshare -n"),
            bash("unshare -z make"),
        ],
        near_misses: &[bash("unshare -n echo git"), bash("unshare --net make")],
    },
    Launcher {
        names: sieved("strace ltrace"),
        scope: Scope::Any,
        method: Method::Wraps(Wrapper::new("cCe:fo:p:qs:tTvy", "")),
        examples: &[bash("strace -f -o trace git push"), bash("strace -z make")],
        near_misses: &[bash("strace -c echo git")],
    },
    Launcher {
        names: sieved("uv poetry pipenv pdm hatch rye pixi"),
        scope: Scope::Any,
        method: Method::Wraps(Wrapper {
            subcommands: Names("run"),
            ..Wrapper::new(
                "p:q",
                "active all-extras dev directory: extra: frozen group: locked
                no-project no-sync package: project: python: quiet with:",
            )
        }),
        examples: &[
            bash("uv run --frozen git push"),
            bash(r#"uv run "$(cat tool)""#),
            bash("uv run -z echo git"),
        ],
        near_misses: &[
            bash(r#"uv run python -c 'print("git")'"#),
            bash("uv run pytest -k git"),
            bash("uv sync --upgrade"),
            bash("uv run -q --frozen echo git"),
        ],
    },
    Launcher {
        names: sieved("npx"),
        scope: Scope::Any,
        method: Method::Custom(npx),
        examples: &[bash("npx -c 'git push'"), bash("npx -y git push")],
        near_misses: &[bash("npx --yes prettier --check .")],
    },
    Launcher {
        names: sieved("npm pnpm yarn bundle"),
        scope: Scope::Any,
        method: Method::Wraps(Wrapper {
            subcommands: Names("exec x"),
            scripts: Names("c call"),
            ..Wrapper::new("c:y", "call: no package: yes")
        }),
        examples: &[
            bash("npm exec -c 'git push'"),
            bash("bundle exec git push"),
            bash(r#"npm exec -c "$(cat job)""#),
            bash("npm exec -z echo git"),
        ],
        near_misses: &[
            bash("pnpm exec grep git notes"),
            bash("npm install"),
            bash("npm exec --yes echo git"),
        ],
    },
    Launcher {
        names: sieved(
            "arch choom dbus-run-session fakeroot i386 linux32 linux64 nsenter prlimit setarch
            setpriv ssh-agent systemd-cat systemd-inhibit systemd-run uclampset valgrind x86_64
            xcrun xvfb-run",
        ),
        scope: Scope::Any,
        method: Method::Custom(loose),
        examples: &[
            bash("prlimit --nofile=9 git gc"),
            bash(r#"setarch x86_64 "$(cat tool)""#),
            bash(r#"setpriv --reuid 1 --regid 1 --groups 1 "$(cat tool)""#),
        ],
        near_misses: &[bash("valgrind -q ./app")],
    },
];
