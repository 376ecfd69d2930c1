package released

import (
	"reflect"
	"testing"

	"proflens/engine"
	"proflens/fixtures"
	"proflens/model"
	"proflens/views"
)

// A new slice, map or function field would break each == on these, and each map keyed by one.
func TestStructsOfRelease010StayComparable(t *testing.T) {
	for _, released := range []reflect.Type{
		reflect.TypeFor[model.Binary](),
		reflect.TypeFor[model.Call](),
		reflect.TypeFor[model.Cost](),
		reflect.TypeFor[model.DiffRow](),
		reflect.TypeFor[model.Filter](),
		reflect.TypeFor[model.Finding](),
		reflect.TypeFor[model.Frame](),
		reflect.TypeFor[model.Line](),
		reflect.TypeFor[model.Mapping](),
		reflect.TypeFor[model.Node](),
		reflect.TypeFor[model.Phase](),
		reflect.TypeFor[model.Place](),
		reflect.TypeFor[model.Progress](),
		reflect.TypeFor[model.SampleType](),
		reflect.TypeFor[model.Search](),
		reflect.TypeFor[model.TagRow](),
		reflect.TypeFor[model.TopRow](),
		reflect.TypeFor[model.Totals](),
		reflect.TypeFor[model.TreeOptions](),
		reflect.TypeFor[model.Viewport](),
		reflect.TypeFor[engine.ExportOptions](),
		reflect.TypeFor[engine.MergeOptions](),
		reflect.TypeFor[engine.Tree](),
		reflect.TypeFor[views.Field](),
		reflect.TypeFor[fixtures.Shape](),
	} {
		if !released.Comparable() {
			t.Errorf("%v can no longer be compared", released)
		}
	}
}
