//! A PostgreSQL server for one test.

use std::net::TcpListener;

use crate::common::{Pipeline, Sandbox, Signal};

/// A server of the test's own, on 127.0.0.1.
pub struct Postgres {
    dir: Sandbox,
    port: u16,
    server: Option<Pipeline>,
}

impl Postgres {
    pub fn new() -> Self {
        let dir = Sandbox::new();
        // It refuses to run as root.
        dir.write(
            "own",
            "PATH=$(echo /usr/lib/postgresql/*/bin | tr ' ' :):$PATH\n\
             [ $EUID = 0 ] || exec \"$@\"\n\
             chown nobody .; exec setpriv --reuid nobody --regid nogroup --clear-groups \"$@\"",
        );
        dir.ok("bash own initdb -D data -U test -A trust -E UTF8 --no-sync");
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let mut postgres = Self { dir, port, server: None };
        postgres.start();
        postgres
    }

    pub fn start(&mut self) {
        let command = format!("bash own postgres -D data -h 127.0.0.1 -p {} -k ''", self.port);
        let server = self.dir.pipeline(&[&command]);
        server.wait_for_stderr("ready to accept connections");
        self.server = Some(server);
    }

    /// With no checkpoint, as in a crash.
    pub fn stop(&mut self) {
        if let Some(mut server) = self.server.take() {
            server.signal(0, Signal::QUIT);
            server.finish();
        }
    }

    /// The assignments that lead psql to it.
    pub fn environment(&self) -> String {
        format!(
            "PGHOST=127.0.0.1 PGPORT={} PGUSER=test PGDATABASE=postgres PGCLIENTENCODING=UTF8",
            self.port
        )
    }

    pub fn query(&self, sql: &str) -> String {
        self.dir.ok(&format!("{} psql -qXAtc \"{sql}\"", self.environment()))
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        self.stop();
    }
}
