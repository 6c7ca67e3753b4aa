//! Frames as docs/protocol.md describes them, for taking streams apart and putting them together.

use serde_json::Value;

pub const MAGIC: &[u8] = b"\xf5\0tuplekit frames 1\n";

#[derive(Clone, Debug)]
pub struct Frame {
    pub control: Value,
    pub payload: Vec<u8>,
}

impl Frame {
    pub fn is(&self, kind: &str) -> bool {
        self.control["frame"] == kind
    }

    /// Makes the control line agree with the payload again.
    pub fn describe_payload(&mut self) {
        self.control["bytes"] = self.payload.len().into();
        self.control["crc"] = crc32fast::hash(&self.payload).into();
    }
}

pub fn decode(stream: &[u8]) -> Vec<Frame> {
    let (mut rest, mut frames) = (stream.strip_prefix(MAGIC).unwrap(), Vec::new());
    while let Some(end) = memchr::memchr(b'\n', rest) {
        let control: Value = serde_json::from_slice(&rest[9..end]).unwrap();
        let length = control.get("crc").map_or(0, |_| control["bytes"].as_u64().unwrap());
        let (payload, after) = rest[end + 1..].split_at(length as usize);
        frames.push(Frame { control, payload: payload.to_vec() });
        rest = after;
    }
    frames
}

pub fn encode(frames: &[Frame]) -> Vec<u8> {
    let mut stream = MAGIC.to_vec();
    for Frame { control, payload } in frames {
        let json = control.to_string();
        stream.extend(format!("{:08x} {json}\n", crc32fast::hash(json.as_bytes())).bytes());
        stream.extend(payload);
    }
    stream
}
