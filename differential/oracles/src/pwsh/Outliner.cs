// Tells where PowerShell's parser finds strings (S), comments (#) and commands (C). A field holds
// the offsets of the start and the end.

using System.Collections.Generic;
using System.Management.Automation.Language;

public sealed class Outliner : ParserService
{
    protected override void Describe(ScriptBlockAst script, Token[] tokens)
    {
        DescribeTokens(tokens);
        foreach (var command in script.FindAll(node => node is CommandAst, true))
            Extent('C', command.Extent);
    }

    void DescribeTokens(IEnumerable<Token> tokens)
    {
        foreach (var token in tokens)
        {
            // A bare word is a StringToken too.
            if (token is StringToken && token.Kind != TokenKind.Generic)
                Extent('S', token.Extent);
            else if (token.Kind == TokenKind.Comment)
                Extent('#', token.Extent);
            if (token is StringExpandableToken { NestedTokens: { } nested })
                DescribeTokens(nested);
        }
    }

    void Extent(char kind, IScriptExtent extent) =>
        Field(kind, $"{extent.StartOffset} {extent.EndOffset}");
}
