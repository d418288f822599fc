//! Resumption and checksums are tested beside the code that fetches.

use crate::support::*;
use std::{
    io::{BufRead, BufReader, Write},
    net::TcpListener,
    thread,
};

/// The address of a server on the loopback interface whose every file is wrong.
fn wrong_mirror() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            BufReader::new(&stream).lines().map_while(Result::ok).find(String::is_empty);
            let _ = stream.write_all(b"HTTP/1.0 200 OK\r\nContent-Length: 3\r\n\r\nabc");
        }
    });
    address
}

#[test]
fn the_licence_is_shown_and_wrong_files_never_become_a_data_set() {
    let (scratch, mirror) = (Scratch::new(), wrong_mirror());
    let run = |line: &str| -> Ran {
        let mut command = scratch.command(line);
        command.env_clear().env("BINLOC_CACHE", scratch.path("cache")).output().unwrap().into()
    };
    for (name, owner) in [("cipic", "Regents"), ("tsp", "Kabal")] {
        run(&format!("download {name} --mirror {mirror}")).fails(&[owner, &mirror, "checksum"]);
    }
    run("hrtf info cipic").fails(&["0 of its 45 files", "binloc download cipic"]);
}
