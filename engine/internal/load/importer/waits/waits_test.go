package waits

import (
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/store/events"
	"proflens/engine/internal/symbols"
	"proflens/engine/internal/symbols/symtab"
	"proflens/model"
)

// siteAt takes frames from the leaf outwards. Those of the kernel start with k:, those of libc with c:, and + joins inlined functions.
func siteAt(t *testing.T, b *builder.Builder, stack string, uninterruptible bool) *Site {
	t.Helper()
	var frames []*Frame
	for word := range strings.FieldsSeq(stack) {
		f := &Frame{}
		f.Mapping.File = "/none/app"
		if word, f.Kernel = strings.CutPrefix(word, "k:"); f.Kernel {
			f.Mapping.File = "[kernel.kallsyms]"
		} else if rest, ok := strings.CutPrefix(word, "c:"); ok {
			word, f.Mapping.File = rest, "/none/libc.so.6"
		}
		for name := range strings.SplitSeq(word, "+") {
			f.Lines = append(f.Lines, symtab.Frame{Function: name})
		}
		f.Location = b.Frame(builder.Function{Name: word}, 0)
		frames = append(frames, f)
	}
	if _, err := Name(t.Context(), symbols.Request{}, frames); err != nil {
		t.Fatal(err)
	}
	return NewSite(b, frames, uninterruptible)
}

func leafOf(t *testing.T, b *builder.Builder, s *Site) string {
	t.Helper()
	b.Add(b.SampleOf(s.Stack, 0), 0, 1)
	data, err := b.Bytes(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	p, err := profile.ParseUncompressed(data)
	if err != nil {
		t.Fatal(err)
	}
	return p.Sample[0].Location[0].Line[0].Function.Name
}

func TestWhatAStackWaitsFor(t *testing.T) {
	for _, c := range []struct {
		stack           string
		uninterruptible bool
		want            string
	}{
		{"k:__schedule k:do_nanosleep c:clock_nanosleep@GLIBC_2.2.5 c:usleep nap main", false, "sleep nap usleep"},
		{"k:futex_wait c:__GI___lll_lock_wait c:pthread_cond_wait take main", false, "sync take pthread_cond_wait"},
		{"c:pthread_mutex_lock std::mutex::lock+handle main", false, "sync handle std::mutex::lock"},
		{"k:sk_wait_data c:__libc_read fetch main", false, "network fetch read"},
		{"k:pipe_read c:__libc_read fetch main", false, "io fetch read"},
		{"k:unnamed c:__libc_read fetch main", false, "other fetch read"},
		{"k:unnamed c:__libc_read fetch main", true, "io fetch read"},
		{"k:__mutex_lock.constprop.0 c:__libc_read fetch main", true, "sync fetch read"},
		{"k:do_sys_poll c:poll fetch main", false, "other fetch poll"},
		{"c:epoll_wait loop main", false, "idle loop epoll_wait"},
		{"c:syscall fetch accept main", false, "other fetch syscall"},
		{"k:futex_wait c:__futex_abstimed_wait_common", false, "sync __futex_abstimed_wait_common futex_abstimed_wait_common"},
		{"k:__schedule k:schedule k:worker_thread k:kthread", false, "idle worker_thread "},
	} {
		b := builder.New(builder.ValueType{Type: model.WallType})
		s := siteAt(t, b, c.stack, c.uninterruptible)
		if got := string(new(Judge).Status(Thread{}, s)) + " " + leafOf(t, b, s) + " " + s.Call; got != c.want {
			t.Errorf("%s: got %q, want %q", c.stack, got, c.want)
		}
	}
}

func TestWhichWaitsAreForWork(t *testing.T) {
	const producer, peer = 9, 2
	for _, c := range []struct {
		stack string
		life  int64
		waker events.Track
		want  model.Status
	}{
		{"c:pthread_cond_wait take worker c:start_thread", 60, producer, model.Idle},
		{"c:pthread_cond_wait take worker c:start_thread", 60, peer, model.Sync},
		{"c:pthread_cond_wait borrow query handle worker c:start_thread", 60, producer, model.Sync},
		{"c:pthread_cond_wait borrow query handle worker c:start_thread", 30, producer, model.Idle},
		{"c:pthread_mutex_lock worker c:start_thread", 30, producer, model.Sync},
		{"c:pthread_cond_timedwait take_gil worker c:start_thread", 30, events.NoTrack, model.Sync},
		{"c:pthread_join worker c:start_thread", 30, events.NoTrack, model.Sync},
	} {
		var j Judge
		s := siteAt(t, builder.New(), c.stack, false)
		wait := Wait{Site: s, Duration: 10, Waker: c.waker}
		j.Add(Thread{Track: 1, Life: c.life}, []Wait{wait, wait, wait})
		j.Add(Thread{Track: peer, Life: c.life}, []Wait{wait, wait, wait})
		if got := j.Status(Thread{Track: 1}, s); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}
