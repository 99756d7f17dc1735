package render

import (
	"bufio"
	"encoding/json"
	"fmt"

	"github.com/hubtally/hubtally/internal/terminal/termtext"
)

// PrintJSON writes a value that is no table. As in a table, what a terminal would obey is escaped.
func (p Printer) PrintJSON(value any) error {
	encoded, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	out := bufio.NewWriter(p.Out)
	for _, r := range string(encoded) + "\n" {
		if r != '\n' && termtext.IsUnsafe(r) {
			fmt.Fprintf(out, `\u%04x`, r)
		} else {
			out.WriteString(string(r))
		}
	}
	return out.Flush()
}
