# Records itself in each of stackprof's modes, as a dump and as JSON.
require "json"
require "stackprof"

def churn(depth)
  depth.zero? ? Array.new(200) { |i| i.to_s } : churn(depth - 1)
end

def work
  400.times { |i| churn(i % 4) }
end

shared = "linked to"
metadata = { at: Time.now, range: 1..2, big: 2**70, pattern: /a/, ratio: 0.5, twice: [shared, shared], counts: Hash.new(0) }
{ wall: 200, cpu: 1000, object: 50 }.each do |mode, interval|
  results = StackProf.run(mode: mode, interval: interval, raw: true, metadata: metadata) { 3.times { work } }
  File.binwrite("#{mode}.dump", Marshal.dump(results))
  File.write("#{mode}.json", JSON.generate(results))
end
StackProf.run(mode: :object, interval: 50, out: "graph.dump") { work }
File.write("graph.json", JSON.generate(Marshal.load(File.binread("graph.dump"))))
