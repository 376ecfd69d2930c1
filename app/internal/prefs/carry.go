package prefs

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	json "github.com/go-json-experiment/json/v1"
)

// carryOver makes in stored the change that lies between before and after. Those two are this release's
// encodings, and so lack the fields that another release wrote; whatever did not change keeps them, at any depth.
func carryOver(stored, before, after json.RawMessage) json.RawMessage {
	if bytes.Equal(before, after) {
		return stored
	}
	if all, ok := decodeAll[map[string]json.RawMessage](stored, before, after); ok && all[0] != nil {
		return encode(carryFields(all[0], all[1], all[2]))
	}
	if all, ok := decodeAll[[]json.RawMessage](stored, before, after); ok && len(all[0]) == len(all[1]) {
		return encode(carryItems(all[0], all[1], all[2]))
	}
	return after
}

func carryFields(stored, before, after map[string]json.RawMessage) map[string]json.RawMessage {
	result := maps.Clone(stored)
	drop := func(name string) {
		// Decoding ignores the case of a name.
		maps.DeleteFunc(result, func(other string, _ json.RawMessage) bool { return strings.EqualFold(name, other) })
	}
	for name := range before {
		if after[name] == nil {
			drop(name)
		}
	}
	for name, value := range after {
		if !bytes.Equal(before[name], value) {
			drop(name)
			result[name] = carryOver(stored[name], before[name], value)
		}
	}
	return result
}

// carryItems keeps the stored form of each item that is still there, wherever it has moved.
func carryItems(stored, before, after []json.RawMessage) []json.RawMessage {
	for i, item := range after {
		if at := slices.IndexFunc(before, func(old json.RawMessage) bool { return bytes.Equal(old, item) }); at >= 0 {
			after[i], before[at] = stored[at], nil
		}
	}
	return after
}

func decodeAll[T any](texts ...json.RawMessage) ([]T, bool) {
	values := make([]T, len(texts))
	for i, text := range texts {
		if json.Unmarshal(text, &values[i]) != nil {
			return nil, false
		}
	}
	return values, true
}

func encode[T any](value T) json.RawMessage {
	text, _ := json.Marshal(value) // its parts were decoded a moment ago
	return text
}
