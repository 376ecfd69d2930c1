package engine_test

import (
	"bytes"
	"testing"

	"proflens/engine"
	"proflens/fixtures"
	"proflens/model"
)

func TestStubsThatAnotherToolLeftInARustNameAreRemoved(t *testing.T) {
	p := fixtures.Stacks("rust 2\ncpp 1")
	p.Function[0].Name, p.Function[0].SystemName = "<crate::Result<>>::expect", "_RNvMCs1_5crateINtCs1_5crate6ResulthE6expect"
	p.Function[1].Name, p.Function[1].SystemName = "f<>", "_Z1fIJEEvv"
	opened, err := engine.Read(t.Context(), "p", bytes.NewReader(fixtures.Bytes(p)), engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	top, err := engine.Analyze(opened).Top(t.Context(), model.Query{})
	if err != nil || top.Rows[0].Name != "<crate::Result>::expect" || top.Rows[1].Name != "f<>" {
		t.Errorf("the rows are %+v, %v", top.Rows, err)
	}
}
