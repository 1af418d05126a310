// Runs one case after another inside the sandbox.
//
// The supervisor sends a text and a NUL. The answer is `clean`, or `spent` if the case left
// something in this process that cannot be undone.

using System;
using System.Collections;
using System.IO;
using System.Management.Automation;
using System.Management.Automation.Host;
using System.Text;
using Microsoft.Win32.SafeHandles;

public static class CaseRunner
{
    // Set up by supervisor.sh. The standard streams belong to the cases.
    const int RequestDescriptor = 61;
    const int AnswerDescriptor = 62;

    static volatile bool spent;

    public static void Serve(PSHost host)
    {
        var requests = new BufferedStream(Open(RequestDescriptor, FileAccess.Read));
        var answers = Open(AnswerDescriptor, FileAccess.Write);
        var environment = Environment.GetEnvironmentVariables();
        var folder = Environment.CurrentDirectory;

        // Code that a case compiles or brings along cannot be unloaded.
        var installation = Path.GetDirectoryName(typeof(PSObject).Assembly.Location);
        AppDomain.CurrentDomain.AssemblyLoad += (_, load) =>
        {
            var assembly = load.LoadedAssembly;
            if (!assembly.IsDynamic && !assembly.Location.StartsWith(installation))
                spent = true;
        };

        // The first runspace is slow, and that should not count against a case's time.
        var runspace = new SharedRunspace(host);
        answers.Write(Encoding.UTF8.GetBytes("ready\n"));
        while (ReadText(requests) is string text)
        {
            runspace.Run(text);
            Environment.CurrentDirectory = folder;
            Restore(environment);
            if (!spent && !runspace.Reset())
            {
                runspace.Dispose();
                runspace = new SharedRunspace(host);
            }
            answers.Write(Encoding.UTF8.GetBytes(spent ? "spent\n" : "clean\n"));
        }
    }

    static Stream Open(int descriptor, FileAccess access) =>
        new FileStream(new SafeFileHandle((IntPtr)descriptor, false), access, bufferSize: 0);

    static string ReadText(Stream requests)
    {
        var text = new MemoryStream();
        int next;
        while ((next = requests.ReadByte()) > 0)
            text.WriteByte((byte)next);
        return next < 0 ? null : Encoding.UTF8.GetString(text.ToArray());
    }

    static void Restore(IDictionary environment)
    {
        foreach (string name in Environment.GetEnvironmentVariables().Keys)
            Environment.SetEnvironmentVariable(name, null);
        foreach (DictionaryEntry variable in environment)
            Environment.SetEnvironmentVariable((string)variable.Key, (string)variable.Value);
    }
}
