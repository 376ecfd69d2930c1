package engine_test

import (
	"os"
	"reflect"
	"runtime"
	"testing"

	"proflens/engine"
	"proflens/fixtures"
	"proflens/model"
)

// The rest of the page in which a file is cut reads as zeros, and nothing faults.
func TestAVerdictFromDamagedPagesIsNotKept(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows will not truncate a mapped file")
	}
	ctx, b := t.Context(), newBakery(t)
	base := []*engine.Profile{loaded(t, fixtures.Random(3))}
	against := func() *engine.Analysis { return must(engine.Compare(ctx, base, []*engine.Profile{b.open(t)})) }
	want := must(against().Diff(ctx, model.Query{}))

	a := against()
	must(a.Header(ctx, model.Query{})) // passes the checksums, and makes no verdict
	must(0, os.Truncate(b.baked, must(os.Stat(b.baked)).Size()-400))
	if got := must(a.Diff(ctx, model.Query{})); !reflect.DeepEqual(got, want) {
		t.Errorf("the verdict is\n%+v, want\n%+v", got.Verdict, want.Verdict)
	}
}
