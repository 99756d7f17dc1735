package ledger

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
)

// Counts is one person's activity. The files have its fields in this order.
type Counts struct {
	MergedPRs int `json:"merged_prs" db:"merged_prs"`
	Issues    int `json:"issues" db:"issues"`
	Reviews   int `json:"reviews" db:"reviews"`
	Total     int `json:"total" db:"total"`
}

func (c Counts) plus(other Counts) Counts {
	return Counts{c.MergedPRs + other.MergedPRs, c.Issues + other.Issues, c.Reviews + other.Reviews, c.Total + other.Total}
}

// Sheet is a week's file or the summary: counts by login.
type Sheet map[string]Counts

func (s Sheet) total() (total int) {
	for _, counts := range s {
		total += counts.Total
	}
	return total
}

func Sum(weeks map[Week]Sheet) Sheet {
	sum := Sheet{}
	for _, sheet := range weeks {
		for login, counts := range sheet {
			sum[login] = sum[login].plus(counts)
		}
	}
	return sum
}

// Ranking lists the logins, the highest total first.
func (s Sheet) Ranking() []string {
	return slices.SortedFunc(maps.Keys(s), func(a, b string) int {
		return cmp.Or(cmp.Compare(s[b].Total, s[a].Total), cmp.Compare(strings.ToLower(a), strings.ToLower(b)), cmp.Compare(a, b))
	})
}

// encode relies on encoding/json sorting keys by their bytes.
func (s Sheet) encode() []byte {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(s) // strings and integers always encode
	return text.Bytes()
}

// decodeSheet goes key by key, since a login that a bad merge has doubled must not pass.
func decodeSheet(text string) (Sheet, error) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	if opening, err := decoder.Token(); err != nil || opening != json.Delim('{') {
		return nil, errors.New("it is not a JSON object")
	}
	sheet := Sheet{}
	for decoder.More() {
		key, err := decoder.Token()
		c := Counts{-1, -1, -1, -1} // so that a count which is absent or null does not pass as 0
		if err == nil {
			err = decoder.Decode(&c)
		}
		login, _ := key.(string)
		_, isRepeated := sheet[login]
		switch {
		case err != nil:
			return nil, fmt.Errorf("it is not a ledger's JSON: %w", err)
		case isRepeated:
			return nil, fmt.Errorf("it has %.60q twice", login)
		case min(c.MergedPRs, c.Issues, c.Reviews) < 0 || c.Total != c.MergedPRs+c.Issues+c.Reviews:
			return nil, fmt.Errorf("the counts of %.60q are missing or do not add up to its total", login)
		}
		sheet[login] = c
	}
	if _, err := decoder.Token(); err != nil {
		return nil, errors.New("its JSON is cut off")
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return nil, errors.New("text follows its JSON object")
	}
	return sheet, nil
}
