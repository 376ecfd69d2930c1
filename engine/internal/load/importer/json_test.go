package importer

import (
	"strings"
	"testing"
)

const v8Text = `{"nodes":[
{"id":1,"callFrame":{"functionName":"(root)","url":"","lineNumber":-1},"children":[2]},
{"id":2,"callFrame":{"functionName":"","url":"file:///my%20app/a.js","lineNumber":0},"hitCount":1,"children":[3]},
{"id":3,"callFrame":{"functionName":"work","url":"file:///my%20app/a.js","lineNumber":9},"hitCount":3}],
"startTime":1000,"endTime":2000,
"samples":[3,2,3,3],"timeDeltas":[100,200,-50,350]}
`

func TestV8(t *testing.T) {
	p := load(t, v8Text)
	p.wantTypes("samples/count cpu/nanoseconds")
	p.want("samples", stack, sums{"(anonymous a.js:1);work": 3, "(anonymous a.js:1)": 1})
	// Each sample lasts until the next, and the one before the clock's step back gets no time.
	p.want("cpu", stack, sums{"(anonymous a.js:1);work": 900_000})
	if line := p.Sample[0].Location[0].Line[0]; line.Function.Filename != "/my app/a.js" || line.Line != 10 {
		t.Errorf("work is at %s:%d", line.Function.Filename, line.Line)
	}
}

func TestV8WithHitCountsOnly(t *testing.T) {
	load(t, strings.Replace(v8Text, `"samples":[3,2,3,3],`, "", 1)).
		want("cpu", stack, sums{"(anonymous a.js:1);work": 750_000, "(anonymous a.js:1)": 250_000})
}

const speedscopeText = `{"profiles":[
{"type":"sampled","samples":[[0,1],[0],[0,1]],"weights":[0.5,1,0.25],"unit":"seconds","name":"Thread 7 \"Main\"","startValue":0,"endValue":2},
{"type":"evented","name":"worker","unit":"milliseconds","startValue":0,"endValue":12,"events":[
 {"type":"O","at":1,"frame":0},{"type":"O","at":2,"frame":1},{"type":"C","at":5,"frame":1},{"type":"C","at":6,"frame":0},
 {"type":"O","at":10,"frame":1}]}],
"shared":{"frames":[{"name":"main","file":null},{"name":"work","file":"a.py","line":3}]}}
`

func TestSpeedscope(t *testing.T) {
	p := load(t, speedscopeText)
	p.wantTypes("samples/count time/nanoseconds")
	p.want("samples", stack, sums{"main;work": 2, "main": 1})
	p.want("time", stack, sums{"main;work": 753e6, "main": 1002e6, "work": 2e6})
	p.want("time", tag("thread"), sums{"Main": 1750e6, "worker": 7e6})
}

func TestDamagedJSON(t *testing.T) {
	for _, c := range []struct{ text, old, new, want string }{
		{v8Text, "[3,2,3,3]", "[3,2,3,9]", "node 9, which is missing"},
		{v8Text, "[3,2,3,3]", "[3,2,3]", "3 samples but 4 time deltas"},
		{v8Text, `"hitCount":3`, `"children":[2]`, "its own caller"},
		{v8Text, `"id":3`, `"id":2`, "line 4: two nodes have the id 2"},
		{v8Text, `"id":2`, `"id":"2"`, "line 3: the JSON has an unexpected string"},
		{v8Text, `"endTime":`, `"endTime"`, "line 5: "},
		{v8Text, "350]}\n", "35", "the JSON is cut off"},
		{v8Text, "350]}\n", "350]}\n" + v8Text, "more follows"},
		{speedscopeText, "[0],", "[7],", "refers to frame 7, but there are 2"},
		{speedscopeText, "0.5,1,", "", "3 samples but 1 weights"},
		{speedscopeText, "0.5,", "1e300,", "more than a 64-bit integer holds"},
		{speedscopeText, `"at":6,"frame":0`, `"at":6,"frame":1`, "line 4: a speedscope event at 6 closes frame 1, which is not open"},
		{speedscopeText, `"at":6`, `"at":4`, "at 4 comes after one at 5"},
	} {
		wantError(t, strings.NewReader(strings.Replace(c.text, c.old, c.new, 1)), c.want)
	}
}
