// Records a known amount of work, waiting and memory, and prints its own counters.
const fs = require('fs'), v8 = require('v8');
const session = new (require('inspector').Session)();
const ask = (method, params) => { let reply; session.post(method, params, (_, r) => { reply = r; }); return reply; };
const micros = () => Number(process.hrtime.bigint() / 1000n);

function spin(end) {
  let sum = 0;
  while (micros() < end) for (let i = 0; i < 1e5; i++) sum += Math.sin(i); // line 9
  return sum;
}

function fill() {
  const kept = [];
  for (let i = 0; i < 20000; i++) kept.push(new Array(250).fill(i));
  return kept;
}

session.connect();
ask('HeapProfiler.startSampling', {samplingInterval: 8192});
gc();
const before = v8.getHeapStatistics().used_heap_size;
globalThis.kept = fill();
gc();
console.log('bytes', v8.getHeapStatistics().used_heap_size - before);
fs.writeFileSync('work.heapprofile', JSON.stringify(ask('HeapProfiler.stopSampling')));

const start = micros();
spin(start + 600e3);
console.log('spin', (micros() - start) * 1000);
setTimeout(() => {}, 600);
