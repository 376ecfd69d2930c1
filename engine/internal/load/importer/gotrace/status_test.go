package gotrace

import (
	"strings"
	"testing"

	"golang.org/x/exp/trace"

	"proflens/model"
)

func at(text string) *stack {
	s := &stack{}
	for name := range strings.SplitSeq(text, ";") {
		s.frames = append(s.frames, trace.StackFrame{Func: name})
	}
	return s
}

func TestStatusOfAWait(t *testing.T) {
	const read = ";net.(*conn).Read;internal/poll.(*FD).Read"
	for _, c := range []struct {
		stack, reason string
		want          model.Status
	}{
		{"main.charge" + read, "network", model.Network},
		{"main.tail;os.(*File).Read;internal/poll.(*FD).Read", "network", model.IO},
		{"main.get;net/http.(*persistConn).roundTrip;runtime.selectgo", "select", model.Network},
		{"main.serve;net.(*TCPListener).Accept;internal/poll.(*FD).Accept", "network", model.Idle},
		{"net/http.(*conn).serve;net/http.(*conn).readRequest" + read, "network", model.Idle},
		{"net/http.(*conn).serve;net/http.(*conn).readRequest;runtime.mallocgc", "GC mark assist wait for work", model.GC},
		{"net/http.(*connReader).backgroundRead;sync.(*Mutex).Lock", "sync", model.Sync},
		{"main.main;sync.(*WaitGroup).Wait", "sync", model.Idle},
		{"main.main;main.book;sync.(*WaitGroup).Wait", "sync", model.Sync},
		{"main.main;main.run;runtime.chanrecv1;runtime.chanrecv;runtime.gopark", "", model.Idle},
		{"main.handle;sync.(*Mutex).Lock;runtime.gopark", "", model.Sync},
		{"main.poll;time.Sleep", "sleep", model.Sleep},
		{"runtime.bgscavenge;runtime.(*scavengerState).sleep", "sleep", model.Idle},
	} {
		if got := statusOf(&goroutine{at: at(c.stack)}, trace.GoWaiting, c.reason); got != c.want {
			t.Errorf("%s: got %s, want %s", c.stack, got, c.want)
		}
	}
}

func TestWhichWaitsMayBeForWork(t *testing.T) {
	for text, want := range map[string]waitSite{
		"main.worker;runtime.chanrecv1":                                            {model.Sync, "main.worker", 0},
		"sync.(*WaitGroup).Go.func1;main.main.func1;main.worker;runtime.chanrecv2": {model.Sync, "main.worker", 0},
		"main.worker;main.pop;sync.(*Cond).Wait":                                   {model.Sync, "main.worker", 1},
		"main.client;main.call;runtime.chanrecv1":                                  {status: model.Sync},
		"main.producer;runtime.chansend1":                                          {status: model.Sync},
	} {
		if got := *at(text).waitSite(); got != want {
			t.Errorf("%s: got %+v", text, got)
		}
	}
}
