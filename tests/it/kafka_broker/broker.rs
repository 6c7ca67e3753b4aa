//! One broker for all the tests, each of which has a topic and a group of its own.

use std::net::TcpListener;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{LazyLock, Mutex, PoisonError, RwLock};
use std::time::{Duration, Instant};

use crate::common::{Pipeline, Sandbox};

/// A JVM starts slowly on a busy machine.
const PATIENCE: Duration = Duration::from_secs(240);
const CLIENT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/scripts/kafka_client.py");

/// In the order of the ports that `.ci/kafka` takes, after the controller's.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "kafka-tls"), expect(dead_code))]
pub enum Listener {
    Plaintext = 1,
    SaslPlaintext,
    Ssl,
    SaslSsl,
}

pub struct Broker {
    pub folder: PathBuf,
    ports: [u16; 5],
    /// It ends when its standard input closes, and so when the tests' process ends.
    process: Mutex<Option<Child>>,
}

pub static BROKER: LazyLock<Broker> = LazyLock::new(|| {
    // A static is never dropped, so the next run removes the folder.
    let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("kafka");
    let _ = std::fs::remove_dir_all(&folder);
    std::fs::create_dir_all(&folder).unwrap();
    // Below the ports that the system hands out, so that no connection takes one in a restart.
    let is_free = |port: &u16| TcpListener::bind(("127.0.0.1", *port)).is_ok();
    let mut free = (fastrand::u16(10_000..30_000)..).filter(is_free);
    let ports = std::array::from_fn(|_| free.next().unwrap());
    let broker = Broker { folder, ports, process: Mutex::new(None) };
    broker.start();
    broker
});

/// Held for writing by a test that takes the broker down.
static IN_USE: RwLock<()> = RwLock::new(());

impl Broker {
    pub fn address(&self, listener: Listener) -> String {
        format!("127.0.0.1:{}", self.ports[listener as usize])
    }

    pub fn start(&self) {
        let mut command = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.ci/kafka"));
        command.arg(&self.folder).args(self.ports.map(|port| port.to_string()));
        command.stdin(Stdio::piped()).stdout(Stdio::null());
        let mut process = self.process.lock().unwrap();
        let (process, started) = (process.insert(command.spawn().unwrap()), Instant::now());
        let is_open = |&port: &u16| std::net::TcpStream::connect(("127.0.0.1", port)).is_ok();
        while !self.ports.iter().all(is_open) {
            let is_hopeless = process.try_wait().unwrap().is_some() || started.elapsed() > PATIENCE;
            assert!(!is_hopeless, "the broker did not start; see {}", self.folder.display());
            std::thread::sleep(Duration::from_millis(100));
        }
    }

    pub fn kill(&self) {
        self.process.lock().unwrap().take().unwrap().wait().unwrap();
    }
}

/// A topic, with a sandbox to run in. Its group has the same name.
pub struct Topic {
    pub name: String,
    pub dir: Sandbox,
}

/// Keeps the broker up for as long as it is held.
pub fn share_broker() -> impl Sized {
    IN_USE.read().unwrap_or_else(PoisonError::into_inner)
}

pub fn own_broker() -> impl Sized {
    IN_USE.write().unwrap_or_else(PoisonError::into_inner)
}

impl Topic {
    /// `layout` is the number of partitions, then any settings.
    pub fn new(layout: &str) -> Self {
        static NEXT: AtomicUsize = AtomicUsize::new(0);
        let name = format!("t{}", NEXT.fetch_add(1, Ordering::Relaxed));
        let topic = Self { name, dir: Sandbox::new().with_deadline(PATIENCE) };
        topic.ask("create", layout);
        topic
    }

    /// Starts an action of `kafka_client.py`.
    pub fn client(&self, action: &str, arguments: &str) -> Pipeline {
        let (script, address) =
            (shlex::try_quote(CLIENT).unwrap(), BROKER.address(Listener::Plaintext));
        self.dir
            .pipeline(&[&format!("python3 {script} {address} {action} {} {arguments}", self.name)])
    }

    pub fn ask(&self, action: &str, arguments: &str) -> String {
        self.client(action, arguments).finish().expect_code(0).stdout
    }

    /// Sends each word as a message.
    pub fn send(&self, words: &str) {
        self.send_lines("", &(words.replace(' ', "\n") + "\n"));
    }

    pub fn send_lines(&self, settings: &str, lines: &str) {
        let mut producer = self.client("produce", settings);
        producer.feed(lines);
        producer.finish().expect_code(0);
    }

    pub fn kafka(&self, options: &str) -> String {
        self.kafka_at(Listener::Plaintext, options)
    }

    pub fn kafka_at(&self, listener: Listener, options: &str) -> String {
        let (name, address) = (&self.name, BROKER.address(listener));
        format!("tuplekit kafka {name} -b {address} -X group.id={name} {options}")
    }

    /// The stage that writes to it.
    pub fn produce_at(&self, listener: Listener, options: &str) -> String {
        format!("produce {} -b {} {options}", self.name, BROKER.address(listener))
    }
}
