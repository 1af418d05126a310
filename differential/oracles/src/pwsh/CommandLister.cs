// Lists the commands that PowerShell's parser finds in each text of a batch. It runs none of them.
//
// A request is a count and that many UTF-8 texts, each behind its length. The answer is one line,
// with a record for each text. A record's fields start with a letter that gives their kind:
//   E  the id of a syntax error          D  a construct that could start something
//   C  a command's literal name          T  that command's text
//   F  the name of a function that the text defines

using System;
using System.Collections.Generic;
using System.IO;
using System.Management.Automation.Language;
using System.Text;
using System.Threading;

public sealed class CommandLister
{
    const char EndOfRecord = '\x1e';
    const char EndOfField = '\x1f';
    const int LongestField = 4096;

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

    readonly StringBuilder answer = new StringBuilder();
    bool doubted;

    public static void Serve()
    {
        // A stack of fixed size makes "too deep" mean the same on every machine.
        var thread = new Thread(new CommandLister().AnswerRequests, 8 << 20);
        thread.Start();
        thread.Join();
    }

    void AnswerRequests()
    {
        var input = new BinaryReader(new BufferedStream(Console.OpenStandardInput(), 1 << 16));
        var output = Console.OpenStandardOutput();
        output.Write(Encoding.UTF8.GetBytes("ready\n"));
        while (ReadBatch(input) is string[] texts)
        {
            answer.Clear();
            foreach (var text in texts)
            {
                Describe(text);
                answer.Append(EndOfRecord);
            }
            output.Write(Encoding.UTF8.GetBytes(answer.Append('\n').ToString()));
        }
    }

    static string[] ReadBatch(BinaryReader input)
    {
        try
        {
            var texts = new string[input.ReadInt32()];
            for (int i = 0; i < texts.Length; i++)
                texts[i] = Encoding.UTF8.GetString(input.ReadBytes(input.ReadInt32()));
            return texts;
        }
        catch (EndOfStreamException)
        {
            return null;
        }
    }

    void Describe(string text)
    {
        doubted = false;
        try
        {
            var script = Parser.ParseInput(text, out _, out var errors);
            if (errors.Length > 0)
                Field('E', errors[0].ErrorId);
            else
                script.Find(Visit, searchNestedScriptBlocks: true);
        }
        catch (Exception error)
        {
            Field('E', error.GetType().Name);
        }
    }

    // Never matches, so that Find visits every node.
    bool Visit(Ast node)
    {
        if (node is CommandAst command && command.GetCommandName() is string name)
        {
            Field('C', name);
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

    void Field(char kind, string value)
    {
        answer.Append(kind);
        foreach (char c in value.AsSpan(0, Math.Min(value.Length, LongestField)))
            answer.Append(c < ' ' ? ' ' : c);
        answer.Append(EndOfField);
    }
}
