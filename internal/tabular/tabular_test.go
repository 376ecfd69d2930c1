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
