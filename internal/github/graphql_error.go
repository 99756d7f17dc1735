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
	Path                                    []string
	Code, TypeName, FieldName, ArgumentName string
	// SAML is set when the token needs authorizing for single sign-on.
	SAML bool
}

type wireError struct {
	Type       string            `json:"type"`
	Code       string            `json:"code"`
	Message    string            `json:"message"`
	Path       []json.RawMessage `json:"path"`
	Extensions struct {
		Code         string `json:"code"`
		TypeName     string `json:"typeName"`
		FieldName    string `json:"fieldName"`
		ArgumentName string `json:"argumentName"`
		SAMLFailure  bool   `json:"saml_failure"`
	} `json:"extensions"`
}

var (
	firstScope   = regexp.MustCompile(`following scopes: \[['"]([\w:-]+)`)
	unknownType  = regexp.MustCompile(`^No such type (\w+)`)
	unknownField = regexp.MustCompile(`^Field '(\w+)' doesn't exist on type '(\w+)'`)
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
			Type:         w.Type,
			Message:      a.printable(w.Message),
			Code:         cmp.Or(w.Extensions.Code, w.Code),
			TypeName:     w.Extensions.TypeName,
			FieldName:    w.Extensions.FieldName,
			ArgumentName: w.Extensions.ArgumentName,
			SAML:         w.Extensions.SAMLFailure || mentionsSAML(w.Message),
		}
		for _, raw := range w.Path {
			var step string
			if json.Unmarshal(raw, &step) != nil {
				step = string(raw)
			}
			e.Path = append(e.Path, step)
		}
		// Older servers name what they lack only in the message.
		if match := unknownType.FindStringSubmatch(e.Message); match != nil {
			e.Code, e.TypeName = cmp.Or(e.Code, "undefinedType"), match[1]
		}
		if match := unknownField.FindStringSubmatch(e.Message); match != nil {
			e.Code, e.FieldName, e.TypeName = cmp.Or(e.Code, "undefinedField"), match[1], match[2]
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

// scopeOrSchemaError returns the refusals that a query with fewer fields would avoid.
func scopeOrSchemaError(errs []GraphQLError) error {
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
		case slices.Contains(schemaCodes, e.Code) || (e.Type == "" && unknownOther.MatchString(e.Message)):
			unknown = append(unknown, e)
		}
	}
	switch {
	case len(unknown) > 0:
		return &SchemaError{Errors: unknown}
	case lacksScope:
		return &ScopeError{Scopes: scopes}
	}
	return nil
}
