package github

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
)

// GraphQLError is one entry of an answer's errors. Any field may be empty.
type GraphQLError struct {
	Type, Message string
	// Path leads to the field that failed, with list positions as decimal text.
	Path []string
	Code string
	// SAML is set when the token needs authorizing for single sign-on.
	SAML bool
}

type wireError struct {
	Type       string            `json:"type"`
	Code       string            `json:"code"`
	Message    string            `json:"message"`
	Path       []json.RawMessage `json:"path"`
	Extensions struct {
		Code        string `json:"code"`
		SAMLFailure bool   `json:"saml_failure"`
	} `json:"extensions"`
}

var (
	firstScope   = regexp.MustCompile(`following scopes: \[['"]([\w:-]+)`)
	unknownName  = regexp.MustCompile(`^No such type \w|^Field '\w+' doesn't exist on type '\w+'`)
	unknownOther = regexp.MustCompile(`doesn't accept argument|isn't a defined input type|can't be spread inside|has an invalid value|to be one of`)
	schemaCodes  = []string{
		"undefinedField", "undefinedType", "argumentNotAccepted", "argumentLiteralsIncompatible",
		"variableRequiresValidType", "cannotSpreadFragment",
	}
)

func (a *answer) graphQLErrors(wire []wireError) []GraphQLError {
	var errs []GraphQLError
	for _, w := range wire {
		e := GraphQLError{
			Type:    w.Type,
			Message: a.printable(w.Message),
			Code:    cmp.Or(w.Extensions.Code, w.Code),
			SAML:    w.Extensions.SAMLFailure || mentionsSAML(w.Message),
		}
		for _, raw := range w.Path {
			var step string
			if json.Unmarshal(raw, &step) != nil {
				step = string(raw)
			}
			e.Path = append(e.Path, step)
		}
		errs = append(errs, e)
	}
	return errs
}

func (e GraphQLError) isTooHeavy() bool {
	return e.Type == "RESOURCE_LIMITS_EXCEEDED" || e.Type == "MAX_NODE_LIMIT_EXCEEDED" ||
		(e.Type != "NOT_FOUND" && isTimeout(e.Message))
}

func (e GraphQLError) isServerFault() bool {
	return e.Type == "SERVICE_UNAVAILABLE" || e.Type == "INTERNAL"
}

// isUnknownToServer reads the message too, because older servers give no code.
func (e GraphQLError) isUnknownToServer() bool {
	return slices.Contains(schemaCodes, e.Code) || (e.Code == "" && unknownName.MatchString(e.Message)) ||
		(e.Type == "" && unknownOther.MatchString(e.Message))
}

// scopeOrSchemaError returns the refusals that a query with fewer fields would avoid.
func scopeOrSchemaError(errs []GraphQLError, under Identity) error {
	var scopes []string
	var unknown []GraphQLError
	lacksScope := false
	for _, e := range errs {
		switch {
		case e.Type == "INSUFFICIENT_SCOPES":
			lacksScope = true
			if match := firstScope.FindStringSubmatch(e.Message); match != nil {
				scopes = append(scopes, match[1])
			}
		case e.isUnknownToServer():
			unknown = append(unknown, e)
		}
	}
	switch {
	case len(unknown) > 0:
		return &SchemaError{Errors: unknown, Under: under.Version}
	case lacksScope:
		return &ScopeError{Scopes: scopes, Under: under.ScopeList()}
	}
	return nil
}
