"""A Kafka broker that is its own controller, with a plain listener and one for SASL over TLS."""

import time
from collections.abc import Iterable

from confluent_kafka import KafkaError, KafkaException, Message, Producer
from confluent_kafka.admin import AdminClient
from confluent_kafka.cimpl import NewPartitions, NewTopic

from harness.certificate import make_certificate
from harness.program import PATIENCE_SECONDS
from harness.sources.service import Service, free_port, java

SECURITY = "org.apache.kafka.common.security"

type KeyAndValue = tuple[str | None, str | bytes | None]


class Kafka(Service):
    """`secure_brokers` takes this user by PLAIN or SCRAM-SHA-256, and shows `ca_file`."""

    user, password = "tester", "kafka-secret-e3d8"

    def __init__(self) -> None:
        super().__init__()
        self.brokers = f"{self.host}:{self.port}"
        self.url = f"kafka://{self.brokers}"
        self.secure_brokers = f"{self.host}:{free_port()}"
        self.ca_file, key_file = make_certificate(self.folder)
        (self.folder / "keystore.pem").write_text(key_file.read_text() + self.ca_file.read_text())

    def prepare(self) -> None:
        controller = f"{self.host}:{free_port()}"
        listeners = f"PLAINTEXT://{self.brokers},SASL_SSL://{self.secure_brokers}"
        settings = {
            "process.roles": "broker,controller",
            "node.id": 1,
            "log.dirs": self.folder / "data",
            "listeners": f"{listeners},CONTROLLER://{controller}",
            "advertised.listeners": listeners,
            "listener.security.protocol.map": (
                "PLAINTEXT:PLAINTEXT,SASL_SSL:SASL_SSL,CONTROLLER:PLAINTEXT"
            ),
            "controller.listener.names": "CONTROLLER",
            "controller.quorum.voters": f"1@{controller}",
            "ssl.keystore.type": "PEM",
            "ssl.keystore.location": "keystore.pem",
            "sasl.enabled.mechanisms": "PLAIN,SCRAM-SHA-256",
            "listener.name.sasl_ssl.plain.sasl.jaas.config": (
                f'{SECURITY}.plain.PlainLoginModule required user_{self.user}="{self.password}";'
            ),
            "listener.name.sasl_ssl.scram-sha-256.sasl.jaas.config": (
                f"{SECURITY}.scram.ScramLoginModule required;"
            ),
            "auto.create.topics.enable": "false",
            "offsets.topic.replication.factor": 1,
            "offsets.topic.num.partitions": 1,
            "transaction.state.log.replication.factor": 1,
            "transaction.state.log.min.isr": 1,
            "transaction.state.log.num.partitions": 1,
            "group.initial.rebalance.delay.ms": 0,
            "log.cleaner.dedupe.buffer.size": 2 << 20,
            "num.network.threads": 1,
            "num.io.threads": 2,
            # A killed broker may come back only once its last session has run out.
            "broker.session.timeout.ms": 3000,
            "broker.heartbeat.interval.ms": 500,
        }
        self.write_settings("server.properties", settings)
        scram = f"SCRAM-SHA-256=[name={self.user},password={self.password}]"
        words = ["--config=server.properties", "--cluster-id=varve", "--add-scram", scram]
        self.run(java("jars/kafka", "kafka.tools.StorageTool", "format", *words))

    def command(self) -> list[object]:
        return java("jars/kafka", "kafka.Kafka", "server.properties")

    def answers(self) -> bool:
        try:
            cluster = self.admin().list_topics(timeout=1)
        except KafkaException:
            return False
        partitions = [p for topic in cluster.topics.values() for p in topic.partitions.values()]
        return bool(cluster.brokers) and all(partition.leader >= 0 for partition in partitions)

    def admin(self) -> AdminClient:
        return AdminClient({"bootstrap.servers": self.brokers, "log_level": 0})

    def producer(self, **settings: str | int) -> Producer:
        """Write `transactional_id` for `transactional.id`."""
        usual = {"bootstrap.servers": self.brokers, "enable.idempotence": True, "log_level": 0}
        quick = {"retry.backoff.ms": 20, "reconnect.backoff.max.ms": 200}
        return Producer(usual | quick | {k.replace("_", "."): v for k, v in settings.items()})

    def new_topic(self, partitions: int = 1, name: str = "") -> str:
        """The name of an empty one."""
        name, admin = name or self.fresh_name(), self.admin()
        admin.create_topics([NewTopic(name, partitions, 1)])[name].result()
        self._await_partitions(name, partitions)
        return name

    def add_partitions(self, topic: str, total: int) -> None:
        admin = self.admin()
        admin.create_partitions([NewPartitions(topic, total)])[topic].result()
        self._await_partitions(topic, total)

    def send(self, topic: str, messages: Iterable[KeyAndValue], **settings: str | int) -> None:
        """They are stored when it returns. `settings` are the producer's."""
        producer, errors = self.producer(**settings), []

        def delivered(error: KafkaError | None, _: Message) -> None:
            if error:
                errors.append(error)

        for count, (key, value) in enumerate(messages, 1):
            producer.produce(topic, value, key, on_delivery=delivered)
            if count % 50_000 == 0:
                producer.flush(PATIENCE_SECONDS)
        assert producer.flush(PATIENCE_SECONDS) == 0
        assert not errors, errors[0]

    def _await_partitions(self, topic: str, total: int) -> None:
        admin = self.admin()
        while len(admin.list_topics(topic, PATIENCE_SECONDS).topics[topic].partitions) < total:
            time.sleep(0.01)
