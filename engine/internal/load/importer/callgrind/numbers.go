package callgrind

import (
	"bytes"
	"strconv"

	"proflens/engine/internal/load/lines"
)

// maxPositions is for an instruction, a basic block and a line.
const maxPositions = 3

func nextField(text []byte) (field, rest []byte) {
	end := 0
	for end < len(text) && !lines.IsSpace(text[end]) {
		end++
	}
	next := end
	for next < len(text) && lines.IsSpace(text[next]) {
		next++
	}
	return text[:end], text[next:]
}

// parseNumber reads a decimal number, which may have a sign, or a hexadecimal one.
func parseNumber(field []byte) (int64, bool) {
	if digits, ok := bytes.CutPrefix(field, []byte("0x")); ok {
		n, err := strconv.ParseUint(string(digits), 16, 64)
		return int64(n), err == nil
	}
	n, err := strconv.ParseInt(string(field), 10, 64)
	return n, err == nil
}

// parsePosition reads the first count numbers of a cost line. Each may be relative to the last line's.
func parsePosition(line []byte, last [maxPositions]int64, count int) (position [maxPositions]int64, rest []byte, ok bool) {
	position, rest = last, line
	for i := range count {
		var field []byte
		field, rest = nextField(rest)
		var n int64
		switch {
		case len(field) == 0:
			ok = false
		case string(field) == "*":
			ok = true
		case field[0] == '+':
			n, ok = parseNumber(field[1:])
			position[i] += n
		case field[0] == '-':
			n, ok = parseNumber(field[1:])
			position[i] -= n
		default:
			position[i], ok = parseNumber(field)
		}
		if !ok {
			break
		}
	}
	return position, rest, ok
}

// parseCosts appends the numbers of a text. Cachegrind's format allows a dot for 0.
func parseCosts(costs []int64, text []byte) ([]int64, bool) {
	for len(text) > 0 {
		var field []byte
		field, text = nextField(text)
		if string(field) == "." {
			costs = append(costs, 0)
			continue
		}
		n, ok := parseNumber(field)
		if !ok || field[0] != '-' && n < 0 {
			return costs, false
		}
		costs = append(costs, n)
	}
	return costs, true
}
