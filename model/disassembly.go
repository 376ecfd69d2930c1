package model

// A Disassembly is a function's cost on its machine instructions, on one side of a comparison.
//
// A sample counts on one instruction: where the function recurses, that of its innermost
// call. So the instructions and the omissions add up to the function's flat, and to its cum.
type Disassembly struct {
	// Header has the totals of the side that is shown, and is never Compared.
	Header
	Frame
	// Found is false when this side has no function of this name.
	Found     bool
	Flat, Cum int64
	// Routines come costliest first.
	Routines  []Routine
	Omissions []Omission
}

// A Routine is one stretch of code with a symbol of its own: the function, a part that
// the compiler has split off, or another function into which it is inlined.
type Routine struct {
	// Name is empty in a binary without symbols. Binary is the file that was read.
	Name, Binary string
	// Inlined is set for another function. Instructions then has only those of the inlined code.
	Inlined bool
	// Unverified is set where the profile has no build id for the binary.
	Unverified   bool
	Flat, Cum    int64
	Instructions []Instruction
}

// An Instruction is one of a Routine, in order of address.
type Instruction struct {
	// Address is the binary's own, as objdump prints it.
	Address uint64
	Size    int
	// Text is in objdump's syntax, with the name of any target. What cannot be decoded shows as bytes.
	Text      string
	Flat, Cum int64
	// Origin is where it comes from, the innermost inlined call first.
	Origin []CodeLine
	// Target is where a jump within the routine leads, or 0. Callee is the function that a call or another jump leads to.
	Target uint64
	Callee string
	// IsCall is set for a call, direct or not. The rest of its Cum beyond Flat is spent in what it calls.
	IsCall bool
}

// A CodeLine is a line of a function. Line is 0 where it is unknown, and Text empty where the source was not found.
type CodeLine struct {
	Function, File string
	Line           int
	Text           string
}

// An Omission is a part of the cost that is on no instruction, and why.
type Omission struct {
	// Binary is as the profile records it, and may be empty.
	Binary, Reason string
	Flat, Cum      int64
}
