package views

import (
	"testing"

	"fyne.io/fyne/v2"
)

func TestMenusWaitUnderADialog(t *testing.T) {
	r := newRig(t, reporterOf(t, "main;work 10"))
	r.pick("Focus…")
	r.pick("Ignore…")
	r.pick("Info")
	if dialogs := len(r.canvas.Overlays().List()); dialogs != 1 || r.Panel() != "Top" {
		t.Fatalf("%d dialogs are open, over %s", dialogs, r.Panel())
	}
	r.press(fyne.KeyEscape)
	r.pick("Info")
	if r.Panel() != "Info" {
		t.Errorf("after the dialog, the menu leads to %s", r.Panel())
	}
}

func TestAClosedDialogLeavesNoAnimation(t *testing.T) {
	r := newRig(t, reporterOf(t, "main;work 10"))
	r.pick("Focus…")
	field := r.canvas.Focused().(*entry)
	if field.steady == nil {
		t.Fatal("the cursor of the open dialog is not held steady")
	}
	r.press(fyne.KeyEscape)
	if field.steady != nil {
		t.Error("the entry of the closed dialog still has the keys")
	}
}
