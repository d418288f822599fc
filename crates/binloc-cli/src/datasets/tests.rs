//! Downloads from a server on the loopback interface.

use super::*;
use binloc::Progress;
use std::{
    fs,
    io::{BufRead, BufReader, Write},
    net::TcpListener,
    sync::mpsc::{Receiver, channel},
    thread,
};

/// The first example in the SHA-256 standard.
const BODY: &str = "abc";
const ENTRY: Entry = Entry {
    sha256: "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad",
    path: "speaker/a.wav",
};

fn answer(status: &str, length: usize, body: &str) -> String {
    format!("HTTP/1.1 {status}\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n{body}")
}

/// Gives each answer in turn. Returns its address, and the requests in lower case.
fn serve(answers: Vec<String>) -> (String, Receiver<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}/set/", listener.local_addr().unwrap());
    let (sender, requests) = channel();
    thread::spawn(move || {
        for answer in answers {
            let mut stream = listener.accept().unwrap().0;
            let lines = BufReader::new(&stream).lines().map(Result::unwrap);
            let request: String = lines.take_while(|line| !line.is_empty()).collect();
            sender.send(request.to_lowercase()).unwrap();
            stream.write_all(answer.as_bytes()).unwrap();
        }
    });
    (address, requests)
}

/// Downloads into a folder that already holds `files`. Returns the outcome, the file and the requests.
fn download(
    files: &[(&str, &str)],
    answers: Vec<String>,
) -> (Result<usize>, Option<String>, Vec<String>) {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("speaker")).unwrap();
    for (name, content) in files {
        fs::write(folder.path().join("speaker").join(name), content).unwrap();
    }
    let (address, requests) = serve(answers);
    let outcome = fetch(&[ENTRY], &address, folder.path(), &Progress::default());
    (
        outcome,
        fs::read_to_string(folder.path().join(ENTRY.path)).ok(),
        requests.try_iter().collect(),
    )
}

#[test]
fn a_good_file_is_kept_and_a_damaged_one_is_fetched_again() {
    let (outcome, _, requests) = download(&[("a.wav", BODY)], vec![answer("200 OK", 3, BODY)]);
    assert_eq!((outcome.unwrap(), requests.len()), (0, 0));
    let (outcome, file, requests) = download(&[("a.wav", "abd")], vec![answer("200 OK", 3, BODY)]);
    assert_eq!((outcome.unwrap(), file.unwrap().as_str()), (1, BODY));
    assert!(requests[0].starts_with("get /set/speaker/a.wav "));
}

#[test]
fn a_broken_connection_resumes_where_it_stopped() {
    let answers = vec![answer("200 OK", 3, "ab"), answer("206 Partial Content", 1, "c")];
    let (_, file, requests) = download(&[], answers);
    assert_eq!(file.unwrap(), BODY);
    assert!(requests[1].contains("range: bytes=2-"));
}

#[test]
fn what_an_earlier_run_left_is_finished_whatever_the_server_supports() {
    let cases = [
        ("a", vec![answer("200 OK", 3, BODY)]),
        (BODY, vec![answer("416 Range Not Satisfiable", 0, "")]),
        ("x", vec![answer("206 Partial Content", 2, "bc"), answer("200 OK", 3, BODY)]),
    ];
    for (partial, answers) in cases {
        assert_eq!(download(&[("a.wav.part", partial)], answers).1.unwrap(), BODY);
    }
}

#[test]
fn a_wrong_or_missing_file_is_an_error_that_leaves_nothing() {
    for (answer, cause) in
        [(answer("200 OK", 3, "abd"), "checksum"), (answer("404 Not Found", 0, ""), "404")]
    {
        let (outcome, file, _) = download(&[], vec![answer; 3]);
        let message = format!("{:#}", outcome.unwrap_err());
        assert!(message.contains(cause) && message.contains("speaker/a.wav"), "{message}");
        assert_eq!(file, None);
    }
}

#[test]
fn the_lists_are_whole_and_stay_inside_their_folders() {
    for (dataset, count) in [(Dataset::Cipic, 45), (Dataset::Tsp, 1444)] {
        let is_sound =
            |e: &&Entry| e.sha256.len() == 64 && !e.path.contains("..") && !e.path.starts_with('/');
        assert_eq!(dataset.entries().iter().filter(is_sound).count(), count);
    }
}
