package describe

import (
	"math/rand/v2"
	"slices"
	"testing"

	"proflens/model"
)

func TestTheHottestInstructionIsNotACallThatPassesItsCostOn(t *testing.T) {
	rows := CodeRows(model.Disassembly{Routines: []model.Routine{{Instructions: []model.Instruction{
		{Text: "call", IsCall: true, Cum: 90},
		{Text: "mov", Flat: 3, Cum: 3},
		{Text: "inlined div", Cum: 5},
		{Text: "slow call", IsCall: true, Flat: 4, Cum: 6},
		{Text: "nop"},
	}}}}, false)
	var got []string
	for _, at := range Hottest(rows) {
		got = append(got, rows[at].Text)
	}
	if want := []string{"inlined div", "slow call", "mov", "call"}; !slices.Equal(got, want) {
		t.Errorf("the order is %q, want %q", got, want)
	}
}

func TestWhatIsLeftOutIsCounted(t *testing.T) {
	d := twoRoutines()
	wantText(t, LeftOut(d, Costliest(d, 1, 1)), "Left out: 2 of 4 instructions, with 40.0 ms (40.0% of the function's cum)")
	wantText(t, LeftOut(d, Costliest(d, 3, 0)), "Left out: 1 of 4 instructions, with no cost")
	wantText(t, LeftOut(d, HotParts(d, true, 70)), "")
}

func TestTheHotPartsFitAndLeaveOutNothingCostlier(t *testing.T) {
	const maxRows = 70
	random := rand.New(rand.NewPCG(3, 4))
	for range 50 {
		d := model.Disassembly{Routines: make([]model.Routine, 1+random.IntN(4))}
		var all []model.Instruction
		for r := range d.Routines {
			for range 80 + random.IntN(200) {
				in := model.Instruction{Address: uint64(len(all)), Size: 1, Cum: max(0, random.Int64N(4000)-3000)}
				for range random.IntN(4) {
					in.Origin = append(in.Origin, model.CodeLine{File: "a.c", Line: 1 + random.IntN(3)})
				}
				d.Routines[r].Instructions, all = append(d.Routines[r].Instructions, in), append(all, in)
			}
		}
		rows := CodeRows(HotParts(d, true, maxRows), true)
		if len(rows) > maxRows || len(rows) < maxRows/2 {
			t.Fatalf("there are %d rows", len(rows))
		}
		slices.SortStableFunc(all, func(a, b model.Instruction) int { return int(b.Cum - a.Cum) })
		for _, hot := range all[:3] {
			if !slices.ContainsFunc(rows, func(r CodeRow) bool { return r.Kind == InstructionRow && r.Address == hot.Address }) {
				t.Fatalf("%+v is left out", hot)
			}
		}
	}
}
