package model

import "testing"

func TestARangeIsRoundedToWhatItsLengthCallsFor(t *testing.T) {
	for r, want := range map[TimeRange]string{
		{From: 2017068352, To: 2517068352}: "2.017s to 2.517s",
		{From: 2017068352, To: 2017069000}: "2.017068352s to 2.017069s",
		{From: 1234567, To: 62017068352}:   "1.23ms to 1m2s",
		{From: 2017068352}:                 "2.02s to the end",
		{To: 1500000000}:                   "0s to 1.5s",
	} {
		if got := r.Words(); got != want {
			t.Errorf("%v reads %q, want %q", r, got, want)
		}
	}
}
