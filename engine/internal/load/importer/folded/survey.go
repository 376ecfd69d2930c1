package folded

import (
	"bytes"
	"math"

	"proflens/engine/internal/load/importer/format"
	"proflens/engine/internal/load/lines"
)

// A survey counts the kinds of line at the start of a text.
type survey struct {
	other, counted int
	spaced         int // counted lines with a space in the stack
	// nested lines have several frames, and paired ones two counts.
	nested, paired, nestedPaired int
	// Of the lines with two numbers, named ones have the first as part of a name, like their callers.
	// Doubted ones have only callers that end in a number, and would be left without one.
	named, doubted int
	title          map[int]bool
	// sum is that of the last column, and fractions whether it has any.
	sum       float64
	fractions bool
}

// titleLines finds the lines above the first stack of several frames that end in
// a number and still are no stack: "Content-Length: 12", or words set off by a
// blank line. They are counted from 0, without blank lines and comments.
func titleLines(head []byte) map[int]bool {
	title := map[int]bool{}
	position, words := -1, false
	for line := range bytes.Lines(head) {
		line = lines.TrimEnd(line)
		if len(line) == 0 || isComment(line) {
			title[position] = title[position] || words
			continue
		}
		stack, _, ok := cutCount(line)
		if ok && bytes.IndexByte(stack, ';') >= 0 {
			return title
		}
		if first, _, paired := cutCount(stack); paired {
			stack = first
		}
		position, words = position+1, bytes.IndexByte(stack, ' ') >= 0
		title[position] = bytes.HasSuffix(stack, []byte(":")) || bytes.HasSuffix(stack, []byte(","))
	}
	return nil
}

func surveyOf(head []byte) survey {
	s := survey{title: titleLines(head)}
	for whole := range bytes.Lines(head) {
		line := lines.TrimEnd(whole)
		if len(line) == 0 || isComment(line) {
			continue
		}
		stack, last, ok := cutCount(line)
		if !ok || s.title[s.other+s.counted] {
			s.other++
			continue
		}
		names, _, paired := cutCount(stack)
		if !paired && s.paired > 0 && s.paired == s.counted && !bytes.HasSuffix(whole, []byte("\n")) {
			break // cut off between its two counts
		}
		nested := bytes.IndexByte(stack, ';') >= 0
		s.counted++
		s.spaced += one(bytes.IndexByte(stack, ' ') >= 0)
		s.nested += one(nested)
		s.paired += one(paired)
		s.nestedPaired += one(nested && paired)
		s.sum += math.Abs(float64(last.whole) + last.fraction)
		s.fractions = s.fractions || last.fraction != 0
		if nested && paired {
			s.compareWithCallers(names)
		}
	}
	return s
}

// compareWithCallers looks at a stack without its two numbers: "main line 3;work line".
func (s *survey) compareWithCallers(stack []byte) {
	lastWord := func(text []byte) []byte { return text[bytes.LastIndexAny(text, " ;")+1:] }
	cut := bytes.LastIndexByte(stack, ';')
	if cut < 0 || EndsInCount(string(stack[cut+1:])) {
		return
	}
	alike, allNumbered := false, true
	for caller := range bytes.SplitSeq(stack[:cut], []byte(";")) {
		name, _, numbered := cutCount(caller)
		alike = alike || numbered && bytes.Equal(lastWord(name), lastWord(stack))
		allNumbered = allNumbered && numbered
	}
	s.named += one(alike)
	s.doubted += one(allNumbered)
}

func one(b bool) int {
	if b {
		return 1
	}
	return 0
}

// twoColumns needs two counts on every stack, since a name too can end in a
// number. A title, which has no semicolon, does not get a say.
func (s survey) twoColumns() bool {
	return s.nestedPaired == s.nested && s.mostlyPaired()
}

func (s survey) mostlyPaired() bool { return s.paired*2 > s.counted && s.named*2 <= s.nested }

// mayBeOneColumn reports whether nothing shows that the first of two numbers is no part of a name.
func (s survey) mayBeOneColumn() bool { return s.doubted == s.nested }

func (s survey) needsFineWeight() bool {
	return s.fractions && !s.twoColumns() && format.NeedsFineWeight(s.sum, s.counted)
}

// Recognizes reports whether a text starts like folded stacks, and not like
// prose in which some line ends in a number.
func Recognizes(head []byte) bool {
	const longestTitle = 20
	if undecided(head) {
		return true
	}
	s := surveyOf(head)
	if s.nested > 0 {
		return s.other <= s.counted+longestTitle
	}
	return s.other < s.counted && (s.counted > 1 || s.spaced == s.paired)
}

// undecided reports whether head ends before its first line of substance does, as with a very deep stack.
func undecided(head []byte) bool {
	const deep = 64 << 10
	for line := range bytes.Lines(head) {
		if line[0] != '#' && line[len(line)-1] == '\n' && len(lines.TrimEnd(line)) > 0 {
			return false
		}
	}
	return len(head) >= deep
}
