package describe

import (
	"math/rand/v2"
	"strings"
	"testing"

	"proflens/model"
)

func TestADisassemblyHasItsSourceAndArrows(t *testing.T) {
	loop := model.CodeLine{Function: "sum", File: "src/a.c", Line: 3, Text: "\tfor (;;)  add();"}
	add := model.CodeLine{Function: "add", File: "a.h", Line: 9}
	d := model.Disassembly{
		Header: model.Header{Type: model.SampleType{Unit: "count"}}, Cum: 10,
		Routines: []model.Routine{{Name: "sum", Binary: "/bin/app", Instructions: []model.Instruction{
			{Address: 16, Size: 2, Text: "je", Target: 22, Origin: []model.CodeLine{loop}},
			{Address: 18, Size: 2, Text: "inc", Cum: 7, Origin: []model.CodeLine{add, loop}},
			{Address: 20, Size: 2, Text: "jne", Target: 18, Flat: 2, Cum: 2, Origin: []model.CodeLine{loop}},
			{Address: 22, Size: 1, Text: "ret", Origin: []model.CodeLine{loop}},
		}}},
		Omissions: []model.Omission{{Binary: "/lib/b.so", Reason: "not found", Cum: 1}},
	}
	const want = `
 flat  cum  of function  address  jumps  instruction
                                         sum in app
                                         a.c:3  for (;;) add();
                         10       ┌──        je
                                  │      inlined add, a.h:9
         7        70.0%  12       │┌>        inc
                                  ││     a.c:3  for (;;) add();
    2    2        20.0%  14       │└─        jne
                         16       └─>        ret
         1        10.0%                  No instructions from b.so: not found
`
	if got := printed(false, func(p Printer) { p.Table(Tabulate(Code(d), CodeRows(d, true), 0)) }); strings.TrimSpace(got) != strings.TrimSpace(want) {
		t.Errorf("got\n%s", got)
	}
	if kept := Costliest(d, 1, 0).Routines[0].Instructions; len(kept) != 1 || kept[0].Text != "inc" {
		t.Errorf("the costliest is %+v", kept)
	}
}

func TestEveryArrowLeadsToItsTargetAlone(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 50 {
		code := make([]model.Instruction, 60)
		for i := range code {
			code[i] = model.Instruction{Address: uint64(i + 1), Size: 1}
			if random.IntN(3) == 0 {
				code[i].Target = 1 + random.Uint64N(uint64(len(code)))
			}
		}
		rows := CodeRows(model.Disassembly{Routines: []model.Routine{{Instructions: code}}}, false)
		for from, r := range rows {
			if r.Target != 0 && (r.Jump.From != from || rows[r.Jump.To].Address != r.Target) {
				t.Fatalf("row %d is %+v", from, r)
			}
			first, last := min(from, r.Jump.To), max(from, r.Jump.To)
			for i := first; i <= last && r.Jump.Lane > 0; i++ {
				arrows := []rune(rows[i].Arrows)
				strokes := StrokesOf(arrows[len(arrows)-1-r.Jump.Lane])
				broken := i > first && strokes&Up == 0 || i < last && strokes&Down == 0 || (i == first || i == last) && strokes&Right == 0
				if shared := rows[i].Jump.Lane == r.Jump.Lane && rows[i].Target != r.Target; broken || shared {
					t.Fatalf("the arrow %+v is wrong in row %d, %q", r.Jump, i, rows[i].Arrows)
				}
			}
		}
	}
}

// twoRoutines has a function's own code, and a copy of it that was inlined into another.
func twoRoutines() model.Disassembly {
	origin := []model.CodeLine{{File: "a.c", Line: 3}}
	return model.Disassembly{Header: single, Cum: 100, Routines: []model.Routine{
		{Name: "sum", Binary: "/bin/app", Cum: 70, Instructions: []model.Instruction{
			{Address: 0x10, Size: 1, Text: "mov", Flat: 10, Cum: 10, Origin: origin},
			{Address: 0x11, Size: 1, Text: "jmp", Target: 0x4},
			{Address: 0x20, Size: 1, Text: "call", Cum: 60},
		}},
		{Name: "main", Binary: "/lib/b.so", Cum: 30, Inlined: true, Unverified: true, Instructions: []model.Instruction{
			{Address: 0x40, Size: 1, Text: "add", Flat: 30, Cum: 30},
		}},
	}}
}

func TestADisassemblyMarksRoutinesGapsAndJumpsOutOfSight(t *testing.T) {
	d := twoRoutines()
	wantTable(t, Tabulate(Code(d), CodeRows(d, false), 0), `
		Flat    | Cum     | Of function | Address | Jumps | Instruction
		        |         |             |         |       | sum in app: 70.0 ms
		10.0 ms | 10.0 ms | 10.0%       | 10      |       | mov
		        |         |             | 11      | ^     | jmp
		        |         |             |         |       | …
		        | 60.0 ms | 60.0%       | 20      |       | call
		        |         |             |         |       | Inlined into main in b.so: 30.0 ms
		30.0 ms | 30.0 ms | 30.0%       | 40      |       | add`)
	wantText(t, Unverified(d), "b.so seems to be the binary that ran, but the profile has no build id to prove it.")
}

func TestTheRecordsOfADisassemblyAreItsInstructions(t *testing.T) {
	wantCSV(t, CodeRecords(twoRoutines()),
		"address,text,flat,cum,file,line", "0x10,mov,10,10,a.c,3", "0x11,jmp,0,0,,0", "0x20,call,0,60,,0", "0x40,add,30,30,,0")
}

func TestTheContextOfACostlyInstructionEndsWithItsRoutine(t *testing.T) {
	d := twoRoutines()
	wantCSV(t, CodeRecords(Costliest(d, 1, 1)), "address,text,flat,cum,file,line", "0x11,jmp,0,0,,0", "0x20,call,0,60,,0")
	wantEqual(t, "instructions left in the original", len(d.Routines[0].Instructions), 3)
}
