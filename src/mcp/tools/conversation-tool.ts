import { saveConversation } from '../../memory/conversation/save-conversation.ts';
import { CHANGES, defineTool } from '../tool.ts';

export const saveConversationTool = defineTool({
  title: 'Save conversation',
  description:
    'Call this when the user asks you to keep this conversation itself. It saves the messages ' +
    'word for word, with their speakers and dates. For a fact or a decision, memory_write is ' +
    'better. To add to a saved conversation, pass the path that this returned, with the new ' +
    'messages or with all of them: none is saved twice.',
  hints: CHANGES,
  operation: saveConversation,
});
