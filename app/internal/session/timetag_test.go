package session

import (
	"strings"
	"testing"
)

func TestTheWindowHasNoTagForTimes(t *testing.T) {
	r := newRig(t)
	r.dropFiles(r.profile("timed.pb", "main;a 1 time=5:milliseconds user=ann\nmain;b 1 time=9:milliseconds user=bob"))
	r.window.TurnTo("tags")
	r.settle()
	if columns := r.window.Table()().Columns; columns[0] != "user" {
		t.Errorf("the first tag is %q", columns[0])
	}
	if keys := r.doc.Contents().TagKeys(); strings.Join(keys, " ") != "user" {
		t.Errorf("the tags are %q", keys)
	}
}
