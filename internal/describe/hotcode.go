package describe

import (
	"cmp"
	"fmt"
	"slices"

	"proflens/internal/units"
	"proflens/model"
)

// ownCost is what an instruction costs without the functions that it calls. An instruction of inlined code has that as its cum.
func ownCost(in model.Instruction) int64 {
	if in.IsCall {
		return max(in.Flat, -in.Flat)
	}
	return wholeCost(in)
}

func wholeCost(in model.Instruction) int64 { return max(in.Cum, -in.Cum) }

// Hottest returns the positions of the instructions that have a cost, by their own cost. Calls that only pass cost on come last.
func Hottest(rows []CodeRow) []int {
	var costly []int
	for i, r := range rows {
		if r.Kind == InstructionRow && r.Cum != 0 {
			costly = append(costly, i)
		}
	}
	slices.SortStableFunc(costly, func(i, j int) int {
		a, b := rows[i].Instruction, rows[j].Instruction
		return cmp.Or(cmp.Compare(ownCost(b), ownCost(a)), cmp.Compare(wholeCost(b), wholeCost(a)))
	})
	return costly
}

// A codePosition is a position in a disassembly's routines, and one in that routine's instructions.
type codePosition struct{ routine, instruction int }

// byCum lists the instructions that have a cost, the largest cum first.
func byCum(d model.Disassembly) (costly []codePosition) {
	for routine, r := range d.Routines {
		for instruction, in := range r.Instructions {
			if in.Cum != 0 {
				costly = append(costly, codePosition{routine, instruction})
			}
		}
	}
	cost := func(p codePosition) int64 { return wholeCost(d.Routines[p.routine].Instructions[p.instruction]) }
	slices.SortStableFunc(costly, func(a, b codePosition) int { return cmp.Compare(cost(b), cost(a)) })
	return costly
}

// only returns a disassembly with some of its instructions, and so many on each side of them.
func only(d model.Disassembly, picked []codePosition, around int) model.Disassembly {
	kept := make([][]int, len(d.Routines))
	for _, p := range picked {
		for i := max(p.instruction-around, 0); i <= min(p.instruction+around, len(d.Routines[p.routine].Instructions)-1); i++ {
			kept[p.routine] = append(kept[p.routine], i)
		}
	}
	whole := d.Routines
	d.Routines = nil
	for routine, positions := range kept {
		r := whole[routine]
		r.Instructions = nil
		slices.Sort(positions)
		for _, i := range slices.Compact(positions) {
			r.Instructions = append(r.Instructions, whole[routine].Instructions[i])
		}
		if len(r.Instructions) > 0 {
			d.Routines = append(d.Routines, r)
		}
	}
	return d
}

// Costliest returns a disassembly with only so many of its instructions, those of the largest cum, and some around each. 0 keeps all.
func Costliest(d model.Disassembly, most, around int) model.Disassembly {
	if most <= 0 {
		return d
	}
	return only(d, First(byCum(d), most), around)
}

// HotParts returns as many of the costliest instructions, with their neighbours, as CodeRows lays out in maxRows.
// That is the whole disassembly if it fits, and never less than the costliest instruction.
func HotParts(d model.Disassembly, source bool, maxRows int) model.Disassembly {
	fits := func(part model.Disassembly) bool {
		return CountInstructions(part) <= maxRows && len(CodeRows(part, source)) <= maxRows
	}
	if fits(d) {
		return d
	}
	// Processors often blame the instruction after the slow one, so the neighbours matter.
	const around = 2
	costly := byCum(d)
	count := min(1, len(costly))
	for count < len(costly) && fits(only(d, costly[:count+1], around)) {
		count++
	}
	return only(d, costly[:count], around)
}

// CountInstructions adds up those of all routines.
func CountInstructions(d model.Disassembly) (count int) {
	for _, r := range d.Routines {
		count += len(r.Instructions)
	}
	return count
}

func cumOnInstructions(d model.Disassembly) (sum int64) {
	for _, r := range d.Routines {
		for _, in := range r.Instructions {
			sum += in.Cum
		}
	}
	return sum
}

// LeftOut says what a part of a disassembly lacks. It is empty if that is nothing.
func LeftOut(whole, part model.Disassembly) string {
	all := CountInstructions(whole)
	count, cost := all-CountInstructions(part), cumOnInstructions(whole)-cumOnInstructions(part)
	if count == 0 {
		return ""
	}
	text := fmt.Sprintf("Left out: %s of %s, with ", units.Count(int64(count)), units.Counted(int64(all), "instruction"))
	if cost == 0 {
		return text + "no cost"
	}
	return fmt.Sprintf("%s%s (%s of the function's cum)", text, units.Format(cost, whole.Type.Unit), units.Percent(units.Share(cost, whole.Cum)))
}
