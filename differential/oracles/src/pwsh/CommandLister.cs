// Lists the commands that PowerShell's parser finds in a text. The kinds of field are:
//   C  a command's literal name          T  that command's text
//   A  an argument of it, between the two   U  one that is not literal
//   F  the name of a function that the text defines
//   D  a construct that could start something

using System;
using System.Collections.Generic;
using System.Management.Automation.Language;

public sealed class CommandLister : ParserService
{
    // Nodes that start nothing themselves. Their children are checked in turn.
    static readonly HashSet<Type> InertNodes = new HashSet<Type>
    {
        typeof(NamedBlockAst), typeof(StatementBlockAst), typeof(PipelineAst),
        typeof(PipelineChainAst), typeof(CommandExpressionAst), typeof(CommandParameterAst),
        typeof(ConstantExpressionAst), typeof(StringConstantExpressionAst),
        typeof(ExpandableStringExpressionAst), typeof(VariableExpressionAst),
        typeof(SubExpressionAst), typeof(ParenExpressionAst), typeof(ArrayExpressionAst),
        typeof(ArrayLiteralAst), typeof(HashtableAst), typeof(ScriptBlockExpressionAst),
        typeof(BinaryExpressionAst), typeof(UnaryExpressionAst), typeof(TernaryExpressionAst),
        typeof(IfStatementAst), typeof(WhileStatementAst), typeof(DoWhileStatementAst),
        typeof(DoUntilStatementAst), typeof(ForStatementAst), typeof(TryStatementAst),
        typeof(CatchClauseAst), typeof(BreakStatementAst), typeof(ContinueStatementAst),
        typeof(ReturnStatementAst), typeof(ExitStatementAst), typeof(FileRedirectionAst),
        typeof(MergingRedirectionAst),
    };

    bool doubted;

    protected override void Describe(ScriptBlockAst script, Token[] tokens)
    {
        doubted = false;
        script.Find(Visit, searchNestedScriptBlocks: true);
    }

    // Never matches, so that Find visits every node.
    bool Visit(Ast node)
    {
        if (node is CommandAst command && command.GetCommandName() is string name)
        {
            Field('C', name);
            for (int i = 1; i < command.CommandElements.Count; i++)
                Argument(command.CommandElements[i]);
            Field('T', command.Extent.Text);
        }
        else if (node is FunctionDefinitionAst function)
        {
            Field('F', function.Name);
        }
        else if (!doubted && !IsInert(node))
        {
            doubted = true;
            Field('D', node.GetType().Name);
        }
        return false;
    }

    void Argument(CommandElementAst argument)
    {
        if (argument is StringConstantExpressionAst text)
            Field('A', text.Value);
        else if (argument is ConstantExpressionAst or CommandParameterAst { Argument: null })
            Field('A', argument.Extent.Text);
        else
            Field('U', "");
    }

    static bool IsInert(Ast node) => node switch
    {
        ScriptBlockAst script => script.ScriptRequirements == null,
        AssignmentStatementAst assignment => IsPlainVariable(assignment.Left),
        ForEachStatementAst loop => IsPlainVariable(loop.Variable),
        _ => InertNodes.Contains(node.GetType()),
    };

    // Assigning to $env:PATH or ${alias:echo} changes what a name starts.
    static bool IsPlainVariable(ExpressionAst target) =>
        target is VariableExpressionAst variable && !variable.VariablePath.IsDriveQualified;
}
