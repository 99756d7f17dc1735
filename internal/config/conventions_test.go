package config

import (
	"strings"
	"testing"
)

func TestBadConventionsNameTheirLine(t *testing.T) {
	const list = "conventions:\n  approval_comments:\n    - ACK\n    - "
	for text, want := range (texts{
		list + `'+1'`:                             "f:4: entry 2 of conventions.approval_comments is `+1`, which is no regular expression",
		list + `'(?<!N)ACK'`:                      "f:4: entry 2 of conventions.approval_comments is `(?<!N)ACK`, which is no regular expression",
		list + `"\bACK\b"`:                        "put the pattern in single quotes",
		list + `'LGTM|'`:                          "matches even an empty comment",
		"conventions:\n  merged_by_commit: often": "f:2: conventions.merged_by_commit must be true or false",
	}) {
		f, err := parseFile("f", text)
		if err == nil {
			err = f.validate(f.locate)
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %s", text, err, want)
		}
	}
}
