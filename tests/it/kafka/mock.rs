//! A mock cluster that lives in the test's process.

use rdkafka::consumer::{BaseConsumer, CommitMode, Consumer};
use rdkafka::mocking::MockCluster;
use rdkafka::producer::{BaseProducer, BaseRecord, DefaultProducerContext, Producer};
use rdkafka::{ClientConfig, Message, Offset, TopicPartitionList, bindings};

use crate::common::{DEADLINE, SPAWNING};

/// A cluster with the topic `t`.
pub struct Broker {
    /// The cluster lives inside this client.
    host: BaseProducer,
    partitions: i32,
}

impl Broker {
    pub fn new(partitions: i32) -> Self {
        Self::with_nodes(1, partitions)
    }

    #[expect(unsafe_code, reason = "the crate does not wrap this setting of the mock")]
    pub fn with_nodes(nodes: i32, partitions: i32) -> Self {
        let host: BaseProducer =
            ClientConfig::new().set("test.mock.num.brokers", nodes.to_string()).create().unwrap();
        // SAFETY: the client is alive, and the property above gave it a cluster.
        unsafe {
            let cluster = bindings::rd_kafka_handle_mock_cluster(host.client().native_ptr());
            bindings::rd_kafka_mock_group_initial_rebalance_delay_ms(cluster, 10);
        }
        let broker = Self { host, partitions };
        broker.cluster().create_topic("t", partitions, nodes).unwrap();
        broker
    }

    pub fn cluster(&self) -> MockCluster<'_, DefaultProducerContext> {
        self.host.client().mock_cluster().unwrap()
    }

    /// The mock binds its port again, and aborts if a child that has yet to `exec` still has it.
    pub fn go_down(&self) {
        let _no_spawning = SPAWNING.lock();
        self.cluster().broker_down(1).unwrap();
    }

    pub fn config(&self) -> ClientConfig {
        let mut config = ClientConfig::new();
        config.set("bootstrap.servers", self.cluster().bootstrap_servers());
        config
    }

    /// The command that reads `t`. A rebalance of the mock takes about one session timeout.
    pub fn kafka(&self, options: &str) -> String {
        let group = if options.contains("--group") { "" } else { "--group tuplekit" };
        format!(
            "tuplekit kafka t -b {} {group} -X session.timeout.ms=4000 -X heartbeat.interval.ms=200 -X \
             fetch.wait.max.ms=50 {options}",
            self.cluster().bootstrap_servers()
        )
    }

    /// The stage that writes to `t`.
    pub fn produce_stage(&self, options: &str) -> String {
        format!("produce t -b {} {options}", self.cluster().bootstrap_servers())
    }

    /// The partition, key and value of each message in `t`, partition by partition.
    pub fn messages(&self) -> Vec<(i32, Option<String>, String)> {
        let mut config = self.config();
        config.set("group.id", "test").set("enable.partition.eof", "true");
        let reader: BaseConsumer = config.set("fetch.wait.max.ms", "10").create().unwrap();
        let mut list = TopicPartitionList::new();
        list.add_partition_range("t", 0, self.partitions - 1);
        list.set_all_offsets(Offset::Beginning).unwrap();
        reader.assign(&list).unwrap();
        let (mut messages, mut ended) = (Vec::new(), 0);
        let text = |bytes: &[u8]| String::from_utf8(bytes.to_vec()).unwrap();
        while ended < self.partitions {
            match reader.poll(DEADLINE).unwrap() {
                Ok(it) => {
                    messages.push((it.partition(), it.key().map(text), text(it.payload().unwrap())))
                }
                Err(rdkafka::error::KafkaError::PartitionEOF(_)) => ended += 1,
                Err(error) => panic!("{error}"),
            }
        }
        messages.sort_by_key(|message| message.0);
        messages
    }

    pub fn values(&self) -> Vec<String> {
        self.messages().into_iter().map(|(.., value)| value).collect()
    }

    /// Sets a group's offset in partition 0.
    pub fn commit(&self, group: &str, offset: i64) {
        let mut offsets = TopicPartitionList::new();
        offsets.add_partition_offset("t", 0, Offset::Offset(offset)).unwrap();
        self.group(group).commit(&offsets, CommitMode::Sync).unwrap();
    }

    /// A new one each time: children inherit the mock's sockets, so an old one misses an outage.
    pub fn producer(&self) -> BaseProducer {
        self.config().create().unwrap()
    }

    pub fn send(&self, record: BaseRecord<str, [u8]>) {
        let producer = self.producer();
        producer.send(record).unwrap();
        producer.flush(DEADLINE).unwrap();
    }

    /// Deals the values to the partitions in turn.
    pub fn produce(&self, values: impl IntoIterator<Item = impl AsRef<[u8]>>) {
        let producer = self.producer();
        for (value, partition) in values.into_iter().zip((0..self.partitions).cycle()) {
            let record = BaseRecord::<str, _>::to("t").payload(value.as_ref()).partition(partition);
            producer.send(record).unwrap();
        }
        producer.flush(DEADLINE).unwrap();
    }

    /// Writes one message to partition 0, and after it the marker that ends its transaction.
    pub fn transact(&self, topic: &str, value: &str) {
        let producer: BaseProducer = self.config().set("transactional.id", value).create().unwrap();
        producer.init_transactions(DEADLINE).unwrap();
        producer.begin_transaction().unwrap();
        producer.send(BaseRecord::<str, _>::to(topic).payload(value).partition(0)).unwrap();
        producer.flush(DEADLINE).unwrap();
        producer.commit_transaction(DEADLINE).unwrap();
    }

    pub fn group(&self, name: &str) -> BaseConsumer {
        self.config().set("group.id", name).create().unwrap()
    }

    /// The offset of the group `tuplekit` in each partition, or 0 where it has none.
    pub fn committed(&self) -> Vec<i64> {
        let mut list = TopicPartitionList::new();
        list.add_partition_range("t", 0, self.partitions - 1);
        let list = self.group("tuplekit").committed_offsets(list, DEADLINE).unwrap();
        list.elements().iter().map(|entry| entry.offset().to_raw().unwrap().max(0)).collect()
    }
}

pub fn numbered(numbers: std::ops::Range<u32>) -> Vec<String> {
    numbers.map(|number| format!("m{number}")).collect()
}
