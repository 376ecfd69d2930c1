package session

import (
	"strings"
	"testing"
)

func TestTheWindowHasNoTagForTimes(t *testing.T) {
	r := newRig(t)
	r.dropFiles(r.profile("timed.pb", "main;a 1 time=5:milliseconds user=ann\nmain;b 1 time=9:milliseconds user=bob"))
	r.workspace.TurnTo("tags")
	r.settle()
	if columns := r.workspace.Table()().Columns; columns[0] != "user" {
		t.Errorf("the first tag is %q", columns[0])
	}
	if _, next := r.doc.Infos(); strings.Join(next[0].TagKeys, " ") != "time user" || strings.Join(withoutTimeTag(next)[0].TagKeys, " ") != "user" {
		t.Errorf("the tags are %q, and in the window %q", next[0].TagKeys, withoutTimeTag(next)[0].TagKeys)
	}
}
