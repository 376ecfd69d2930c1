package names

import "testing"

func TestPythonsLibraryOnEverySystem(t *testing.T) {
	for file, want := range map[string]bool{
		`C:\Python312\Lib\json\encoder.py`: true, "/usr/lib64/python3.12/ast.py": true, "json/encoder.py": true,
		`C:\Python312\Lib\site-packages\yaml\parser.py`: false, `C:\shop\Lib\cart.py`: false, "/usr/lib64/python3.12/site-packages/a.py": false,
	} {
		if inPythonLibrary(file) != want {
			t.Errorf("%s: want %v", file, want)
		}
	}
}
