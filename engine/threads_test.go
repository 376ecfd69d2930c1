package engine_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"proflens/engine"
	"proflens/fixtures"
	"proflens/model"
)

func TestProcessesOfOneNameAreCountedAndNamed(t *testing.T) {
	a := engine.Analyze(openShared(t, "open-faults/producers/make-j.pb.gz"))
	if pool := must(a.Pools(t.Context(), model.Query{})).Pools[0]; pool.Name != "cc%d" || model.CountThreads(pool.Members) != 34 {
		t.Errorf("%s has %d threads", pool.Name, model.CountThreads(pool.Members))
	}
	tags := must(a.Tags(t.Context(), model.Query{})).Tags
	if row := tags[slices.IndexFunc(tags, func(t model.Tag) bool { return t.Key == "pid" })].Rows[0]; row.Value != "15277" || row.Name != "cc1" {
		t.Errorf("the busiest process is %+v", row)
	}
}

func TestIDsHaveTheirNames(t *testing.T) {
	const stacks = "a 9 thread=worker tid=2 pid=1\na 1 thread=sh tid=1 pid=1\na 3 thread=app tid=1 pid=1\na 4 thread=io tid=6 pid=5\na 5 thread=io tid=6 pid=7 process=db"
	var got []string
	for _, tag := range must(analyzed(t, fixtures.Stacks(stacks)).Tags(t.Context(), model.Query{})).Tags {
		for _, row := range tag.Rows {
			if strings.HasSuffix(tag.Key, "id") {
				got = append(got, model.WithID(row.Name, row.Value))
			}
		}
	}
	if want := "app (1), db (7), 5, worker (2), 6, app (1)"; strings.Join(got, ", ") != want {
		t.Errorf("got %q, want %s", got, want)
	}
}

func TestEachThreadOfAPoolIsCountedOnceAndCanBePicked(t *testing.T) {
	for seed := range uint64(30) {
		random := rand.New(rand.NewPCG(seed, 1))
		var stacks []string
		threads := map[[2]int]bool{}
		for range 12 {
			pid, tid := 1+random.IntN(3), 1+random.IntN(8)
			threads[[2]int{pid, tid}] = true
			stacks = append(stacks, fmt.Sprintf("a %d thread=w%d pid=%d tid=%d", 1+random.IntN(9), random.IntN(2), pid, tid))
		}
		a := analyzed(t, fixtures.Stacks(strings.Join(stacks, "\n")))
		members := must(a.Pools(t.Context(), model.Query{})).Pools[0].Members
		if got := model.CountThreads(members); got != len(threads) {
			t.Errorf("seed %d has %d threads, want %d", seed, got, len(threads))
		}
		for _, m := range members {
			q := model.Query{}.With(model.Filter{Kind: model.TagFocus, Match: model.MatchExact, Key: "thread", Text: m.Name}).With(m.IDs...)
			if kept := must(a.Top(t.Context(), q)).Kept; kept != m.Total {
				t.Errorf("seed %d: %+v picks %d", seed, m, kept)
			}
		}
	}
}
