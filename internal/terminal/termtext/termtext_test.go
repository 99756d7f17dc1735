package termtext

import (
	"testing"
	"time"
)

func TestWording(t *testing.T) {
	for _, c := range [][2]string{
		{Line("a\x1b[2Jb\u009bc\u202ed\xff"), "a\ufffd[2Jb\ufffdc\ufffdd\ufffd"},
		{Line("a\r\nb\tc\rd\u2028e"), "a b c d e"},
		{Line("日本語 👩\u200d💻"), "日本語 👩\u200d💻"},
		{Block("a\r\n\tb\rc\a"), "a\n\tb c\ufffd"},
		{Number(1234567), "1,234,567"},
		{Duration(-time.Second), "0s"},
		{Duration(59600 * time.Millisecond), "1m00s"},
		{Duration(130 * time.Minute), "2h10m"},
		{Duration(99 * time.Hour), "4d3h"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestShellWord(t *testing.T) {
	for text, want := range map[string]string{
		"data/acme-1_a.duckdb": "data/acme-1_a.duckdb",
		"":                     "''",
		"my data":              "'my data'",
		"it's":                 `'it'\''s'`,
		"$HOME":                "'$HOME'",
		"`id`":                 "'`id`'",
		"a;b":                  "'a;b'",
		"*.duckdb":             "'*.duckdb'",
		"~/a":                  "'~/a'",
		`a\b`:                  `'a\b'`,
		"a\n":                  "'a\n'",
	} {
		if got := ShellWord(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
