package tabular

import (
	"strings"
	"testing"
)

func TestNamesStayText(t *testing.T) {
	table := Table{Columns: []string{"name", "<b>"}, Rows: [][]Cell{
		{Text("=cmd()"), Int(-3)}, {Text(" @x,\"y\"\n"), Float(0.5)}, {Text("<script>|`a`"), Float(100)},
	}}
	var csv, markdown strings.Builder
	if err := table.WriteCSV(&csv); err != nil || csv.String() != "name,<b>\n'=cmd(),-3\n\"' @x,\"\"y\"\"\\n\",0.5\n<script>|`a`,100\n" {
		t.Errorf("the CSV is (%v)\n%s", err, csv.String())
	}
	want := "| name | `<b>` |\n| --- | ---: |\n| `=cmd()` | -3 |\n| ` @x,\"y\"\\n` | 0.5 |\n| `` <script>\\|`a` `` | 100 |\n"
	if err := table.WriteMarkdown(&markdown); err != nil || markdown.String() != want {
		t.Errorf("the Markdown is (%v)\n%s", err, markdown.String())
	}
}

func TestProseKeepsNamesFromBeingMarkup(t *testing.T) {
	for text, want := range map[string]string{
		"main.(*Cache).Put grew by +24.6 MB (12.0%).": "`main.(*Cache).Put` grew by +24.6 MB (12.0%).",
		"Say so (--work same), or --nodecount 0.":     "Say so (`--work same`), or `--nodecount 0`.",
		"@all, see #12: www.example.com <img>":        "`@all`, see `#12`: `www.example.com` `<img>`",
		"a\n# b `c` :tada:":                           "`a\\n#` b `` `c` `` `:tada`:",
	} {
		if got := Prose(text); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}
