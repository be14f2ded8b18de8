//! What works only where bubblewrap can make namespaces.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixListener;

use skills_middleware::Skills;
use skills_middleware::tools::{Commands, Tools};

use crate::fixture::*;

#[test]
#[ignore = "needs bubblewrap, git and Python"]
fn ordinary_programs_behave_ordinarily() {
    let fixture = Fixture::new();
    let script = "import multiprocessing, shutil, socket\n\
        shutil.copytree('in', 'tree')\n\
        server = socket.create_server(('localhost', 0))\n\
        socket.create_connection(server.getsockname())\n\
        local = socket.socket(socket.AF_UNIX); local.bind('/tmp/socket'); local.listen()\n\
        socket.socket(socket.AF_UNIX).connect('/tmp/socket')\n\
        print(multiprocessing.Pool(2).map(abs, [-1, -2]))";
    fixture.write("skills/report/scripts/all.py", script);
    let tools = fixture.tools(Commands::guarded().working_folder(fixture.path("work")));
    for (command, expected) in [
        (
            "mkdir in; touch -d @1000 in/a; chmod 751 in/a; cp -p in/a b; stat -c %a-%Y b",
            "751-1000\n",
        ),
        (
            "tar cf t.tar in && tar xf t.tar -C /tmp && stat -c %a-%Y /tmp/in/a",
            "751-1000\n",
        ),
        (
            "git init -q r && cd r && touch f && git add f && git -c user.name=a -c user.email=a@b commit -qm one && git log --format=%s",
            "one\n",
        ),
        ("grep -c ^root: /etc/passwd", "1\n"),
        (
            "find /usr/src /usr/local/etc -mindepth 1 2>&- | wc -l",
            "0\n",
        ),
        ("python scripts/all.py", "[1, 2]\n"),
        ("test -S /tmp/socket && rm /tmp/socket; echo $?", "0\n"),
        ("timeout 0.1 sleep 5; echo $?", "124\n"),
        ("sleep 5 & kill $!; wait $!; echo $?", "143\n"),
        ("rm -rf r tree && ls", "b\nin\ninput.txt\nt.tar\n"),
    ] {
        assert_eq!(stdout(run(&tools, command)), expected, "{command}");
    }
}

#[test]
#[ignore = "needs bubblewrap"]
fn tmp_is_private_and_lasts_between_commands() {
    let fixture = Fixture::new();
    let host = tempfile::NamedTempFile::new_in("/tmp").unwrap();
    let path = host.path().display();
    fs::write(host.path(), SECRET).unwrap();
    let tools = fixture.tools(Commands::guarded());
    assert_failed(run(&tools, &format!("cat {path}")));
    let output = run(&tools, &format!("echo mine > {path}"));
    assert_eq!(output.json()["files"][0]["path"], path.to_string());
    assert_eq!(stdout(run(&tools, &format!("cat {path}"))), "mine\n");
    assert_eq!(fs::read_to_string(host.path()).unwrap(), SECRET);
}

#[test]
#[ignore = "needs bubblewrap"]
fn modes_change_only_where_a_command_may_write() {
    let fixture = Fixture::new();
    let secret = fixture.path("outside/secret.txt");
    let mode = || secret.metadata().unwrap().permissions().mode();
    let before = mode();
    let tools = fixture.tools(Commands::guarded().readable(&secret));
    for command in [
        "chmod 777 @/outside/secret.txt",
        "touch own && chmod u+s own",
        "touch /made",
        "test -w /etc/passwd",
        "touch /dev/made",
    ] {
        assert_failed(run(&tools, &fixture.expand(command)));
    }
    assert_eq!(mode(), before);

    // These are the host's too, so their owner must see them on a read-only mount.
    for path in ["/dev/null", "/proc"] {
        let check = format!("test ! -O {path} || grep ' {path} ro,' /proc/self/mountinfo");
        stdout(run(&tools, &check));
    }
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn a_listener_of_the_host_in_a_visible_folder_stays_out_of_reach() {
    let fixture = Fixture::new();
    let commands = Commands::guarded().working_folder(fixture.path("work"));
    let tools = fixture.tools(commands.readable(fixture.path("outside")));
    for path in ["work/socket", "outside/socket"].map(|path| fixture.path(path)) {
        let listener = UnixListener::bind(&path).unwrap();
        let connect = format!("import socket; socket.socket(socket.AF_UNIX).connect({path:?})");
        let output = run(&tools, &format!("python3 -c '{connect}'"));
        assert!(output.to_string().contains("Errno"), "{output}");
        assert!(listener.set_nonblocking(true).is_ok() && listener.accept().is_err());
    }
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs bubblewrap, Perl and Python"]
fn a_listener_that_appears_during_a_command_stays_out_of_reach_from_linux_7_1() {
    use landlock::{AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr};

    let fixture = Fixture::new();
    let script = "import os, socket, time\n\
        own = socket.socket(socket.AF_UNIX); own.bind('own'); own.listen()\n\
        socket.socket(socket.AF_UNIX).connect('own')\n\
        os.mkdir('started'); os.rename('own', 'started/own')\n\
        while not os.path.exists('listening'): time.sleep(0.01)\n\
        print(socket.socket(socket.AF_UNIX).connect_ex('late') == 0)";
    fixture.write("skills/report/scripts/connect.py", script);
    let tools = fixture.tools(Commands::guarded().working_folder(fixture.path("work")));
    let printed = std::thread::scope(|scope| {
        let command = scope.spawn(|| stdout(run(&tools, "python3 scripts/connect.py")));
        while !fixture.path("work/started").exists() && !command.is_finished() {
            std::thread::yield_now();
        }
        let _listener = UnixListener::bind(fixture.path("work/late")).unwrap();
        fixture.write("work/listening", "");
        command.join().unwrap()
    });
    let ruleset = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    let kernel_can_deny = ruleset.handle_access(AccessFs::ResolveUnix).is_ok();
    assert_eq!(printed == "False\n", kernel_can_deny, "{printed}");
}

#[test]
#[ignore = "needs bubblewrap"]
fn skills_in_the_working_folder_cannot_be_changed() {
    let fixture = Fixture::new();
    let script = "cd .agents; echo Changed. > skills/notes/SKILL.md; mkdir skills/new\n\
        mv skills moved; cd ..; mv .agents moved; echo made > .agents/file";
    fixture.write("work/.agents/skills/notes/SKILL.md", "Take notes.");
    fixture.write("work/change.sh", script);
    let root = fixture.path("work/.agents/skills");
    let commands = Commands::guarded().working_folder(fixture.path("work"));
    let tools = Tools::new(Skills::load(&root).unwrap()).allow_commands(commands);
    stdout(run_without_skill(&tools, "sh change.sh"));
    let read = |path| fs::read_to_string(root.join(path)).unwrap();
    assert_eq!(read("notes/SKILL.md"), "Take notes.");
    assert_eq!(read("../file"), "made\n");
    assert!(!root.join("new").exists());
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_folder_that_a_command_made_read_only_is_removed_too() {
    let tools = Fixture::new().tools(Commands::guarded());
    let folder = stdout(run(&tools, "mkdir a && touch a/b && chmod 500 a && pwd"));
    drop(tools);
    assert!(!fs::exists(folder.trim()).unwrap());
}
