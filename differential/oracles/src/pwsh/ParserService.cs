// Parses each text of a batch, and has a subclass describe it. It runs none of them.
//
// A request is a count and that many UTF-8 texts, each behind its length. The answer is one line,
// with a record for each text. A record's fields start with a letter that gives their kind. `E` is
// the id of a syntax error, and the other kinds are the subclass's.

using System;
using System.IO;
using System.Management.Automation.Language;
using System.Text;
using System.Threading;

public abstract class ParserService
{
    const char EndOfRecord = '\x1e';
    const char EndOfField = '\x1f';
    const int LongestField = 4096;

    readonly StringBuilder answer = new StringBuilder();

    public void Serve()
    {
        // A stack of fixed size makes "too deep" mean the same on every machine.
        var thread = new Thread(AnswerRequests, 8 << 20);
        thread.Start();
        thread.Join();
    }

    // Writes the fields for a text without errors.
    protected abstract void Describe(ScriptBlockAst script, Token[] tokens);

    protected void Field(char kind, string value)
    {
        answer.Append(kind);
        foreach (char c in value.AsSpan(0, Math.Min(value.Length, LongestField)))
            answer.Append(c < ' ' ? ' ' : c);
        answer.Append(EndOfField);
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
                Parse(text);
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

    void Parse(string text)
    {
        try
        {
            var script = Parser.ParseInput(text, out var tokens, out var errors);
            if (errors.Length > 0)
                Field('E', errors[0].ErrorId);
            else
                Describe(script, tokens);
        }
        catch (Exception error)
        {
            Field('E', error.GetType().Name);
        }
    }
}
