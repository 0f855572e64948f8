// Usage: bare_consumer BROKERS TOPIC PARTITIONS MESSAGES. Takes that many messages, and drops them.
#include <librdkafka/rdkafka.h>

#include <cstdlib>
#include <vector>

int main(int count, char** words) {
  if (count != 5) return 2;
  rd_kafka_conf_t* settings = rd_kafka_conf_new();
  rd_kafka_conf_set(settings, "bootstrap.servers", words[1], nullptr, 0);
  // By default it would rest for a second whenever its queue is full.
  rd_kafka_conf_set(settings, "fetch.queue.backoff.ms", "10", nullptr, 0);
  rd_kafka_t* client = rd_kafka_new(RD_KAFKA_CONSUMER, settings, nullptr, 0);
  rd_kafka_topic_t* topic = rd_kafka_topic_new(client, words[2], nullptr);
  rd_kafka_queue_t* queue = rd_kafka_queue_new(client);
  for (int partition = 0; partition < std::atoi(words[3]); ++partition) {
    rd_kafka_consume_start_queue(topic, partition, 0, queue);
  }
  std::vector<rd_kafka_message_t*> messages(10'000);
  for (long left = std::atol(words[4]); left > 0;) {
    const long most = left < std::ssize(messages) ? left : std::ssize(messages);
    const ssize_t taken = rd_kafka_consume_batch_queue(queue, 60'000, messages.data(), most);
    if (taken <= 0) return 1;
    for (ssize_t i = 0; i < taken; ++i) {
      if (messages[i]->err != RD_KAFKA_RESP_ERR_NO_ERROR) return 1;
      rd_kafka_message_destroy(messages[i]);
    }
    left -= taken;
  }
  std::_Exit(0);
}
