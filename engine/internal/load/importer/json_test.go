package importer

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/pprof/profile"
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
	p.wantTypes("samples/count cpu/nanoseconds wall_samples/count wall/nanoseconds")
	p.want("samples", stack, sums{"(anonymous a.js:1);work": 3, "(anonymous a.js:1)": 1})
	// Each sample lasts until the next, and the one before the clock's step back gets no time.
	p.want("cpu", stack, sums{"(anonymous a.js:1);work": 900_000})
	if line := p.Sample[0].Location[0].Line[0]; line.Function.Filename != "/my app/a.js" || line.Line != 10 {
		t.Errorf("work is at %s:%d", line.Function.Filename, line.Line)
	}
}

func TestV8SaysThatBlockingCallsCountAsCPU(t *testing.T) {
	const work = `"work","url":"file:///my%20app/a.js"`
	p := load(t, strings.Replace(v8Text, work, `"execSync","url":"node:child_process"`, 1))
	p.wantWarnings("V8's cpu includes blocking calls: 900 µs of its 900 µs")
	p = load(t, strings.Replace(v8Text, `"work"`, `"renderSync"`, 1))
	p.wantWarnings()
	if !strings.Contains(strings.Join(p.Comments, ""), "blocked in a call") {
		t.Errorf("comments: %q", p.Comments)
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
		{speedscopeText, "0.5,1,0.25", "", "3 samples but no weights"},
		{v8HeapText, `"selfSize":100`, `"selfSize":-1`, "has the size -1"},
		{speedscopeText, "0.5,", "1e300,", "more than a 64-bit integer holds"},
	} {
		wantError(t, strings.NewReader(strings.Replace(c.text, c.old, c.new, 1)), c.want)
	}
}

func TestV8LinesGetTheirShareAllThroughTheRecording(t *testing.T) {
	text := strings.NewReplacer(
		`"hitCount":3`, `"positionTicks":[{"line":11,"ticks":30},{"line":12,"ticks":10}]`,
		"[3,2,3,3]", "["+strings.Repeat("3,", 399)+"3]", "[100,200,-50,350]", "["+strings.Repeat("1,", 399)+"1]").Replace(v8Text)
	p := load(t, text)
	p.want("samples", leafLine, sums{"work:11": 300, "work:12": 100})
	early := p.sums("samples", func(s *profile.Sample) string { return fmt.Sprint(leafLine(s), s.NumLabel["time"][0] < 200_000) })
	if n := early["work:12true"]; n < 45 || n > 55 {
		t.Errorf("line 12 has %d of its 100 samples in the first half", n)
	}
}

func TestV8TellsMinifiedFunctionsApart(t *testing.T) {
	p := load(t, strings.Replace(v8Text, `"lineNumber":0}`, `"lineNumber":0,"columnNumber":5119}`, 1))
	p.want("samples", stack, sums{"(anonymous a.js:1:5120);work": 3, "(anonymous a.js:1:5120)": 1})
	if column := p.Sample[0].Location[1].Line[0].Column; column != 5120 {
		t.Errorf("column %d", column)
	}
}

func TestUnknownFieldsAreNamed(t *testing.T) {
	for _, text := range []string{v8Text, v8HeapText, speedscopeText} {
		load(t, `{"markers":[1],`+text[1:]).wantWarnings(`unknown fields were left out, 1 in all: "markers"`)
	}
}

const v8HeapText = `{"head":{"callFrame":{"functionName":"(root)"},"selfSize":0,"id":1,"children":[
{"children":[{"callFrame":{"functionName":"fill"},"selfSize":4096,"id":7,"children":[]}],"callFrame":{"functionName":"main"},"selfSize":100,"id":2}]},
"samples":[{"size":2048,"nodeId":7},{"size":2048,"nodeId":7},{"size":100,"nodeId":2}]}
`

func TestV8Heap(t *testing.T) {
	p := load(t, `{"id":3,"result":{"profile":`+v8HeapText+`}}`)
	p.wantWarnings()
	p.want("", stack, sums{"main;fill": 4096, "main": 100})
	p.want("samples", stack, sums{"main;fill": 2, "main": 1})
	load(t, strings.Replace(v8HeapText, `"nodeId":2`, `"nodeId":9`, 1)).wantWarnings("samples that the profile's call tree does not hold were left out: 1")
	wantError(t, repeating(`{"head":`, `{"selfSize":0,"children":[`), "levels of nesting")
}

func TestSpeedscopeKeepsItsOrderAsTimes(t *testing.T) {
	p := load(t, speedscopeText)
	p.want("time", func(s *profile.Sample) string {
		return fmt.Sprint(tag("thread")(s), " ", s.NumLabel["time"][0]/1e6, " ", stack(s))
	}, sums{
		"Main 0 main;work": 500e6, "Main 500 main": 1000e6, "Main 1500 main;work": 250e6,
		"worker 1 main": 1e6, "worker 2 main;work": 3e6, "worker 5 main": 1e6, "worker 10 work": 2e6,
	})
}

func TestSpeedscopeThatContradictsItself(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{"0.5,1,", "", "2 samples without a weight"},
		{`{"type":"C","at":6`, `{"type":"C","at":5,"frame":1},{"type":"C","at":6`, "1 events that close no open frame"},
	} {
		load(t, strings.Replace(speedscopeText, c.old, c.new, 1)).wantWarnings("the file contradicts itself: " + c.want)
	}
	load(t, strings.Replace(speedscopeText, `"endValue":12`, `"endValue":"12"`, 1)).want("time", tag("thread"), sums{"Main": 1750e6, "worker": 7e6})
}

func TestJSONThatIsNotStrictLoads(t *testing.T) {
	for name, want := range map[string]string{
		`"first","functionName":"work"`: "work",
		`"caf` + "\xe9\"":               "caf\ufffd",
		`"half \ud83d"`:                 "half \ufffd",
		`"x","FUNCTIONNAME":"work"`:     "work",
		`"work","lineNumber":null`:      "work",
	} {
		load(t, strings.Replace(v8Text, `"work"`, name, 1)).want("samples", leaf, sums{want: 3, "(anonymous a.js:1)": 1})
	}
	for _, event := range []string{
		`"name":"x","name":"é","ts":1,"dur":2`, `"Name":"\u00e9","TS":"1","d\u0075r":"2.0"`, `"name":"é","ts":null,"dur":null,"tdur":2e0,"args":null,"id2":null`,
		`"name":"é","dur":1.9996,"args":{"a":1,"a":"` + "\xff" + `"}`,
	} {
		load(t, `[{"ph":"X",`+event+`},null]`).want("", stack, sums{"é": 2000})
	}
}

func TestATraceCutAnywhereKeepsItsWholeEvents(t *testing.T) {
	const event = `{"ph":"X","name":"b\n","ts":10.5,"args":{"list":[1,{}]},"dur":25}`
	for _, start := range []string{"[", `{"traceEvents":[`} {
		for size := range len(event) + 1 {
			p := load(t, start+`{"ph":"X","name":"a","ts":0,"dur":1},`+event[:size])
			whole := size == len(event)
			if got := p.sums("", stack); (len(got) == 2) != whole || saysCut(p) != (start != "[" || size > 0 && !whole) {
				t.Errorf("%s ending in %q gives %v, with %q", start, event[:size], got, p.Warnings)
			}
		}
		// Only the list may end with a comma. An event that does is not dropped in silence.
		wantError(t, strings.NewReader(start+event+",\n"+`{"ph":"X","dur":1,}]`), "line 2: the JSON has a comma with no value after it")
	}
}
