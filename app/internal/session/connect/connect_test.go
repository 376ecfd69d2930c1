package connect

import "testing"

func TestCaptureFormIsChecked(t *testing.T) {
	if run, err := addressInput(" localhost:6060/heap ", "90", "", ""); err != nil || run.Path != "localhost:6060/heap" || run.Timeout.Seconds() != 90 {
		t.Errorf("got %+v, %v", run, err)
	}
	for _, bad := range [][2]string{{"", ""}, {"file:///a", ""}, {"localhost", "soon"}, {"localhost", "-1s"}} {
		if _, err := addressInput(bad[0], bad[1], "", ""); err == nil {
			t.Errorf("%q is accepted", bad)
		}
	}
}
