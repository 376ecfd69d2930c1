package engine_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"proflens/engine"
	"proflens/engine/internal/support/memory"
	"proflens/fixtures"
	"proflens/model"
)

// unending gives a head, and then records without end.
type unending struct {
	bytes.Buffer
	record func(i int) string
	count  int
}

func (u *unending) Read(p []byte) (int, error) {
	for ; u.Len() < len(p); u.count++ {
		u.WriteString(u.record(u.count))
	}
	return u.Buffer.Read(p)
}

func withoutEnd(head string, record func(i int) string) io.Reader {
	u := &unending{record: record}
	u.WriteString(head)
	return struct{ io.Reader }{u}
}

// capped runs the test again in a process of its own, where it may take only so much more memory. It is true in there.
func capped(t *testing.T, resource int, counted string, room uint64) bool {
	const mark = "PROFLENS_TEST_CAPPED"
	if info, _ := debug.ReadBuildInfo(); slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("the race detector takes memory that Go does not count")
	}
	if os.Getenv(mark) == "" {
		child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), mark+"=1", "GOMAXPROCS=2")
		if out, err := child.CombinedOutput(); err != nil {
			t.Errorf("%v\n%.2000s", err, out)
		}
		return false
	}
	kB := regexp.MustCompile(counted + `:\s*(\d+)`).FindSubmatch(must(os.ReadFile("/proc/self/status")))[1]
	limit := must(strconv.ParseUint(string(kB), 10, 64))<<10 + room
	if err := unix.Setrlimit(resource, &unix.Rlimit{Cur: limit, Max: limit}); err != nil {
		t.Fatal(err)
	}
	return true
}

func TestUnderACapALoadIsRefusedAndWhatIsOpenStays(t *testing.T) {
	small := fixtures.Bytes(fixtures.Stacks("main;work 3"))
	name := func(i int) string { return fmt.Sprintf("%0200d", i) }
	inputs := map[string]func() io.Reader{
		"samples": func() io.Reader {
			return withoutEnd(string(small), func(int) string { return "\x12\x68\x0a\x64" + strings.Repeat("\x01", 100) + "\x10\x01" })
		},
		"strings": func() io.Reader {
			return withoutEnd(string(small), func(i int) string { return "\x32\xc8\x01" + name(i) })
		},
		"folded": func() io.Reader { return withoutEnd("", func(i int) string { return "main;f" + name(i) + " 1\n" }) },
		"spans": func() io.Reader {
			return withoutEnd("[", func(i int) string { return `{"ph":"X","dur":1,"name":"` + strings.Repeat(name(i), 5) + `"},` })
		},
		"deep stacks": func() io.Reader {
			var spans []string
			for i := range 10_000 {
				spans = append(spans, fmt.Sprintf(`{"ph":"X","name":"f%d","ts":%[1]d,"dur":%d}`, i, 2*(10_000-i)))
			}
			return strings.NewReader("[" + strings.Join(spans, ",") + "]")
		},
	}
	for _, limit := range []struct {
		flag, counted string
		resource      int
		room          uint64
	}{{"-v", "VmSize", unix.RLIMIT_AS, 400 << 20}, {"-d", "VmData", unix.RLIMIT_DATA, 200 << 20}} {
		t.Run(limit.counted, func(t *testing.T) {
			if !capped(t, limit.resource, limit.counted, limit.room) {
				return
			}
			open := engine.Analyze(must(engine.Read(t.Context(), "small", bytes.NewReader(small), engine.Options{})))
			for kind, input := range inputs {
				if kind == "deep stacks" && limit.room > 200<<20 {
					continue // they may fit
				}
				_, err := engine.Read(t.Context(), kind, input(), engine.Options{})
				if _, ok := errors.AsType[memory.Error](err); !ok || !strings.HasPrefix(err.Error(), kind+": not enough memory") ||
					!strings.Contains(err.Error(), "ulimit "+limit.flag) {
					t.Errorf("%s gives %v", kind, err)
				}
				if top := must(open.Top(t.Context(), model.Query{})); top.Rows[0].Flat != 3 {
					t.Errorf("after %s, the open profile has %+v", kind, top)
				}
			}
			if _, err := engine.Read(t.Context(), "next", io.LimitReader(inputs["strings"](), int64(len(small)+203*30_000)), engine.Options{}); err != nil {
				t.Errorf("the memory of the refused loads is not free again: %v", err)
			}
		})
	}
}
