package commits

import (
	"strings"
	"testing"
)

func TestCoauthorEmails(t *testing.T) {
	for message, want := range map[string]string{
		"Fix": "",
		"Fix\n\nCo-authored-by: Otter <otter@example.com>":                                           "otter@example.com",
		"Fix\r\n\r\nCO-AUTHORED-BY:Otter<Otter@Example.com>\r\nco-authored-by: <a@example.com> ":     "a@example.com otter@example.com",
		"* One\n\n  Co-authored-by: O <o@example.com>\n\n* Two\n\nCo-authored-by: O <o@example.com>": "o@example.com",
		"Fix\n\nCo-authored-by: x[bot] <1+x[bot]@users.noreply.github.com>":                          "1+x[bot]@users.noreply.github.com",
		"Fix\n\nCo-authored-by: Otter\nSigned-off-by: Heron <heron@example.com>":                     "",
		"Explain Co-authored-by: Otter <otter@example.com>":                                          "",
	} {
		if got := strings.Join(coauthorEmails(message), " "); got != want {
			t.Errorf("%q has the co-authors %q, want %q", message, got, want)
		}
	}
}
