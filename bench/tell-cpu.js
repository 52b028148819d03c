// Loaded into a server, to answer the benchmark that started it.
process.on('message', () => process.send(process.cpuUsage()));
process.channel?.unref();
