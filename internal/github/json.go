package github

import (
	"encoding/json"

	json2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

var lenient = json2.JoinOptions(json2.MatchCaseInsensitiveNames(true), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

// Unmarshal reads in one pass what encoding/json reads in two, which was a quarter of a sync's CPU time.
func Unmarshal(text []byte, into any) error { return json2.Unmarshal(text, into, lenient) }

// rootFields is an answer's data. It stays nil if that is no object: a timeout can send the string "null".
type rootFields map[string]json.RawMessage

func (f *rootFields) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if decoder.PeekKind() != '{' {
		return decoder.SkipValue()
	}
	return json2.UnmarshalDecode(decoder, (*map[string]json.RawMessage)(f))
}
